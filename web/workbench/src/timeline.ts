// A tree's life, played in the view. It changes no recipe until an age is kept.
import { batch, computed, effect, signal, untracked } from '@preact/signals-core';
import { Box3, Vector3 } from 'three/webgpu';
import { isDirectable, selection, wantsToDraw } from './direct/state';
import { withValue } from './edits';
import { faults, grown, jobFor, preview, reading } from './engine/session';
import { latestOnly, quick, slow } from './engine/workers';
import { tell } from './ui/notices';
import { type Range, agesOf, ownAgeOf } from './ui/ranges';
import { describeFault } from './ui/wording';
import { type Work, change, work } from './work';

const [LIFE_MS, TICK_MS] = [10_000, 16];
/** Years go as this power of the time, since a tree does most of its growing early. */
const PACE = 2.5;
/** Cards change with the age, so each frame needs maps of its own. Small ones cost little more than the shape. */
const ROUGH_PIXELS = 256;
/** Shares of the timeline at which the tree is measured. An ancient has shrunk, so the end is not enough. */
const MEASURED = [0.6, 0.8, 1];

interface Life {
  work: Work;
  ages: Range;
  /** Around the tree at its largest. */
  bounds: Promise<Box3>;
}

const life = signal<Life>();
export const isOpen = computed(() => life.value !== undefined);
export const isPlaying = signal(false);
/** From 0 to 1. */
export const progress = signal(0);
/** Of the frame in view, which may be a step behind `progress`. */
export const shownAge = computed(() => preview.value?.age);

/** A saved skeleton has one form only. */
export const hasLife = computed(() => isDirectable.value && ownAgeOf(reading.value?.values) !== undefined && !reading.value?.values.skeleton);
export const canPlay = computed(() => hasLife.value && !faults.value.length);

const ageAt = ([youngest, oldest]: Range, share: number): number => Math.round(youngest + (oldest - youngest) * share ** PACE);

async function growAt({ text, files }: Work, age: number, isRough: boolean) {
  const sizes = isRough ? ['resolution', 'leaf_resolution'] : [];
  const job = jobFor({ files, text: sizes.reduce((all, key) => withValue(all, ['textures', key], ROUGH_PIXELS), withValue(text, ['age'], age)) });
  return { job, answer: await (isRough ? quick : slow).with(files, (engine) => engine.finish(job)) };
}

async function measure(of: Work, ages: Range): Promise<Box3> {
  const frames = await Promise.all(MEASURED.map((share) => growAt(of, ageAt(ages, share), true)));
  const plants = [...grown.peek()?.plants ?? [], ...frames.flatMap(({ answer }) => ('made' in answer ? answer.made.plants : []))];
  return new Box3().setFromPoints(plants.flatMap(({ boundsMin, boundsMax }) => [new Vector3(...boundsMin), new Vector3(...boundsMax)]));
}

const wantedAge = computed(() => life.value && ageAt(life.value.ages, progress.value));
const wanted = computed(() => life.value && { life: life.value, age: wantedAge.value ?? 0, rests: !isPlaying.value });
type Request = NonNullable<typeof wanted.value>;

const answered = signal<Request>();
export const awaitsFrame = computed(() => wanted.value?.rests === true && answered.value !== wanted.value);

/** A rough frame is shown even if the years have moved on, since none is newer. Says whether it grew. */
async function showFrame(request: Request, isRough: boolean): Promise<boolean> {
  const [lifeBounds, { job, answer }] = await Promise.all([request.life.bounds, growAt(request.life.work, request.age, isRough)]);
  const own = grown.peek();
  if (!own || request.life !== life.peek() || (!isRough && request !== wanted.peek())) return false;
  if ('made' in answer) {
    preview.value = { ...own, ...answer.made, obstacle: own.obstacle, idle: own.idle, job, key: undefined, isDraft: false, age: request.age, lifeBounds };
  } else {
    isPlaying.value = false;
    answered.value = wanted.peek();
    tell(`It cannot be grown at ${request.age} years. ${answer.faults.map(describeFault)[0]}`);
  }
  return 'made' in answer;
}

const finishFrame = latestOnly(async (request: Request) => {
  if (request === wanted.peek() && await showFrame(request, false)) answered.value = request;
});

const roughFrame = latestOnly(async (request: Request) => {
  if (request !== wanted.peek() || request === answered.peek()) return;
  const isShown = request.age === shownAge.peek() || await showFrame(request, true);
  if (isShown && request.rests) finishFrame(request);
});

effect(() => {
  const request = wanted.value;
  if (request) untracked(() => roughFrame(request));
});

// The clock waits for the first frame, and then for none. A slow GPU would hold up an animation frame, so it has a timer.
const isRunning = computed(() => isPlaying.value && preview.value !== undefined);
effect(() => {
  if (!isRunning.value) return undefined;
  const start = performance.now() - LIFE_MS * progress.peek();
  const timer = setInterval(() => batch(() => {
    progress.value = Math.min((performance.now() - start) / LIFE_MS, 1);
    isPlaying.value = progress.value < 1;
  }), TICK_MS);
  return () => clearInterval(timer);
});

export function playOrPause(): void {
  const values = reading.value?.values;
  if (!values || !canPlay.value) return;
  batch(() => {
    if (!life.value || progress.value === 1) progress.value = 0;
    life.value ??= { work: work.value, ages: agesOf(values), bounds: measure(work.value, agesOf(values)) };
    [selection.value, wantsToDraw.value] = [undefined, false];
    isPlaying.value = !isPlaying.value;
  });
}

export const scrubTo = (share: number): void => batch(() => void ([isPlaying.value, progress.value] = [false, share]));

export const closeTimeline = (): void => batch(() => void ([life.value, preview.value, isPlaying.value] = [undefined, undefined, false]));

export function keepAge(): void {
  const frame = preview.value;
  if (!frame?.age) return;
  const text = withValue(work.value.text, ['age'], frame.age);
  batch(() => {
    // Or the old tree would come back while the new one grows.
    if (text !== work.value.text) grown.value = { ...frame, age: undefined, lifeBounds: undefined };
    change({ text });
    closeTimeline();
  });
}

effect(() => {
  if (life.value && (life.value.work !== work.value || !hasLife.value)) closeTimeline();
});
