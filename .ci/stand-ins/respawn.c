// Lets an Arm program under qemu-user start itself again, as a study does for each worker.
// The usual way, binfmt_misc, is a setting of the whole machine.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

// Under qemu the C library returns before the child has made its process group, which the next child may join.
static int spawn(pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const words[], char *const variables[]) {
    __typeof__(posix_spawnp) *original = dlsym(RTLD_NEXT, "posix_spawnp");
    int error = original(child, file, actions, attributes, words, variables);
    short flags = 0;
    pid_t group;
    if (!error && attributes) posix_spawnattr_getflags(attributes, &flags);
    if (flags & POSIX_SPAWN_SETPGROUP && posix_spawnattr_getpgroup(attributes, &group) == 0) {
        setpgid(*child, group);
    }
    return error;
}

int posix_spawnp(pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const words[], char *const variables[]) {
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
