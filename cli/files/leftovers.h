/* The names of staged files, and the clearing of those that a killed run has left.
 *
 * A staged file or folder is ".midori-MACHINE-PID-SERIAL". MACHINE tells whether PID means anything
 * here, as shards on other machines may share the folder. */
#pragma once

typedef struct run_name {
    char text[48];
} run_name;

/* ".midori-MACHINE-PID-" */
run_name this_run(void);

/* Removes the staged files of runs that have ended. Where it finds any, it looks in the folders
 * below too. What cannot be removed stays. */
void clear_leftovers(const char *folder);
