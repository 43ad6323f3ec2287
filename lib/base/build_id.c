#include "base/build_id.h"

#include "base/common.h"
#include "base/hash.h"

#include <pthread.h>
#include <stdbool.h>

static uint64_t build_id;

#ifdef __APPLE__
#include <mach-o/dyld.h>

/* The load commands hold each binary's UUID. */
static void hash_binaries(void)
{
    for (uint32_t i = 0; i < _dyld_image_count(); i++) {
        const struct mach_header_64 *header = (const void *)_dyld_get_image_header(i);
        build_id += rfx_hash_bytes(0, header + 1, header->sizeofcmds);
    }
}
#else
#include <link.h>

static const char *start_of(const struct dl_phdr_info *binary, const ElfW(Phdr) * segment)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
    return (const char *)(binary->dlpi_addr + segment->p_vaddr);
}

static bool hash_gnu_build_id(const struct dl_phdr_info *binary, const ElfW(Phdr) * segment)
{
    const size_t align = RFX_MAX(segment->p_align, 4);
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_filesz;) {
        const ElfW(Nhdr) *note = (const void *)(start_of(binary, segment) + at);
        const size_t id_at = RFX_CEIL_DIV(sizeof *note + note->n_namesz, align) * align;
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
            build_id += rfx_hash_bytes(0, (const char *)note + id_at, note->n_descsz);
            return true;
        }
        at += id_at + RFX_CEIL_DIV(note->n_descsz, align) * align;
    }
    return false;
}

/* One that was linked with no id is known by its code and constants. The kernel's is left out. */
static int hash_binary(struct dl_phdr_info *binary, size_t size, void *context)
{
    (void)size, (void)context;
    if (strncmp(binary->dlpi_name, "linux-", strlen("linux-")) == 0)
        return 0;
    RFX_EACH (segment, binary->dlpi_phdr, binary->dlpi_phnum)
        if (segment->p_type == PT_NOTE && hash_gnu_build_id(binary, segment))
            return 0;
    RFX_EACH (segment, binary->dlpi_phdr, binary->dlpi_phnum)
        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R)
            build_id += rfx_hash_bytes(0, start_of(binary, segment), segment->p_filesz);
    return 0;
}

static void hash_binaries(void)
{
    dl_iterate_phdr(hash_binary, NULL);
}
#endif

uint64_t rfx_build_id(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hash_binaries);
    return build_id;
}
