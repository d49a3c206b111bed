// Lets an Arm program under qemu-user start itself again, as a study does for each worker.
// The usual way, binfmt_misc, is a setting of the whole machine.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

int posix_spawnp(pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const words[], char *const variables[]) {
    __typeof__(posix_spawnp) *spawn = dlsym(RTLD_NEXT, "posix_spawnp");
    char self[PATH_MAX] = "";
    readlink("/proc/self/exe", self, sizeof self - 1);
    if (strcmp(file, self) != 0 && strcmp(file, "/proc/self/exe") != 0) {
        return spawn(child, file, actions, attributes, words, variables);
    }

    size_t count = 1;
    while (words[count]) count++;
    char *emulated[count + 2];
    emulated[0] = "qemu-aarch64";
    emulated[1] = self;
    memcpy(emulated + 2, words + 1, count * sizeof *words);
    return spawn(child, emulated[0], actions, attributes, emulated, variables);
}
