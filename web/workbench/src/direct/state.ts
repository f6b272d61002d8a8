// What is being directed: the tools that are on, the selection, and the skeleton that it lies in.
import type { Skeleton } from '@midori/wasm';
import { computed, effect, signal, untracked } from '@preact/signals-core';
import { written } from '../edits';
import { shown } from '../engine/session';
import { quick } from '../engine/workers';
import { options } from '../options';
import { doc, kind, work } from '../work';
import { type Spot, findStem } from './stems';

export type Selection = Spot | { wall: number } | 'obstacle';

export const selection = signal<Selection>();
export const showsSite = signal(false);
export const wantsToDraw = signal(false);
export const isDragging = signal(false);
/** While something in the scene is dragged, which would slip from the hand if the camera moved. */
export const holdsCamera = signal(false);

const origin = computed(() => doc.value.origin);

/** One whole tree or L-system plant is in view. */
export const isDirectable = computed(() => shown.value?.job.origin === origin.value &&
  (kind.value === 'species' ? !options.grid.value : kind.value === 'lsystem' && options.part.value === 'plant'));

/** Edits are made while it stands, so a place on a fallen tree means nothing to them. */
export const isStanding = computed(() => isDirectable.value && written(['condition'])?.toLowerCase() !== 'fallen');

export const isDrawing = computed(() => wantsToDraw.value && isStanding.value);

/** The last that was fetched, which may be a step behind the view. */
export const skeleton = signal<Skeleton>();

const spot = computed(() => (isDirectable.value && typeof selection.value === 'object' && 'stem' in selection.value ? selection.value : undefined));

/** Or the obstacle. */
export const isWallSelected = computed(() => selection.value === 'obstacle' || (selection.value !== undefined && 'wall' in selection.value));

export const selectedLimb = computed(() => {
  const stem = spot.value && skeleton.value && findStem(skeleton.value, spot.value.stem);
  return spot.value && stem && { stem, at: spot.value.at };
});

/** A skeleton can be larger than its meshes, so it is fetched only while it is of use. */
export const needsSkeleton = computed(() => spot.value !== undefined || isDrawing.value);

const requests = signal(0);
export const awaitsSkeleton = computed(() => requests.value > 0);
let latest: { key?: string; answer: Promise<Skeleton | undefined> } | undefined;

/** Of the plant in view. */
export function fetchSkeleton(): Promise<Skeleton | undefined> {
  const result = shown.peek();
  if (!result) return Promise.resolve(undefined);
  const { job, key = JSON.stringify(job) } = result;
  if (latest?.key === key) return latest.answer;
  requests.value++;
  const answer = quick.with(work.peek().files, (engine) => engine.skeleton(job)).then((attempt) => {
    const made = 'made' in attempt ? attempt.made : undefined;
    if (job.origin === origin.peek()) skeleton.value = made;
    requests.value--;
    return made;
  });
  latest = { key, answer };
  return answer;
}

effect(() => {
  void origin.value;
  [selection.value, wantsToDraw.value, skeleton.value, latest] = [undefined, false, undefined, undefined];
});

effect(() => {
  if (needsSkeleton.value && shown.value) untracked(() => void fetchSkeleton());
});
