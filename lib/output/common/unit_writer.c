#include "output/common/unit_writer.h"

#include "output/common/packet_store.h"

#include <stdlib.h>

/* How far encoding may run ahead of a slow segment, or of one that another job is encoding. */
enum { SEGMENTS_AHEAD = 48 };

typedef struct run_state {
    const rfx_unit_writer *writer;
    const rfx_task *task;
    const rfx_units *units;
    rfx_packet_store *store;
    RFX_LIST(int) originals;   /* the pass's items, unless the units have no keys */
    rfx_store_entry **entries; /* by original unit, until its last repeat is written */
    rfx_worker *own_worker;    /* the caller's thread's */
    rfx_monitor others;        /* cancelled by the first failure, to stop the other threads */
    rfx_error first_error;
    _Atomic int64_t encoded_frames;
} run_state;

typedef struct unit_slot {
    AVPacket *packet; /* a single frame's, which then need not be read back */
    rfx_store_entry *entry;
    bool has_packet, is_counted, is_written;
} unit_slot;

/* Where one unit's packets go: to any of an entry, a packet and the writer's sink. */
typedef struct packet_route {
    const run_state *state;
    rfx_store_entry *entry;
    AVPacket *packet;
    const int64_t *first; /* its frame in the clip, if they go to the sink */
    const rfx_monitor *monitor;
    bool counts, entry_failed;
    int64_t counted;
} packet_route;

static bool write_packet(void *context, AVPacket *packet, rfx_error *error)
{
    packet_route *to = context;
    const rfx_packet_sink sink = to->state->writer->sink;
    if (to->counts && !(packet->flags & RFX_PACKET_IS_HEADER)) {
        rfx_monitor_add_frames(to->state->task->monitor, 1);
        to->counted++;
    }
    rfx_monitor_report(to->monitor);
    if (!rfx_monitor_check(to->monitor, error))
        return false;
    if (to->entry && !rfx_packet_file_append(rfx_store_entry_get_packets(to->entry), packet, error))
        to->entry_failed = true;
    if (to->packet) {
        av_packet_unref(to->packet);
        av_packet_move_ref(to->packet, packet);
        return true;
    }
    if (!to->first)
        return !to->entry_failed;
    packet->pts += *to->first;
    return sink.write(sink.context, packet, error);
}

static bool copy_packets(const rfx_packet_file *file, packet_route *to, rfx_error *error)
{
    AVPacket *packet = av_packet_alloc();
    bool going = packet || rfx_out_of_memory(error);
    for (int64_t position = 0; going && position < file->size;)
        going =
            rfx_packet_file_read(file, &position, packet, error) && write_packet(to, packet, error);
    av_packet_free(&packet);
    return going;
}

/* Reads a unit from the cache, or encodes it and adds it there. */
static bool read_or_encode(run_state *state, rfx_worker *worker, const rfx_unit *unit,
                           packet_route *to, rfx_monitor *monitor, rfx_error *error)
{
    const rfx_task *task = state->task;
    rfx_disk_cache *cache = unit->key ? task->cache : NULL;
    const rfx_disk_key key = rfx_unit_disk_key(unit, task);
    int64_t size;
    FILE *cached = cache ? rfx_disk_cache_open(cache, key, &size) : NULL;
    to->monitor = monitor;
    if (cached) {
        const bool copied =
            copy_packets(&(rfx_packet_file){fileno(cached), ftello(cached), size}, to, error);
        fclose(cached);
        return copied;
    }
    if (!state->writer->encode(state->writer->context, worker, unit,
                               (rfx_packet_sink){write_packet, to}, monitor, error))
        return false;
    state->encoded_frames += unit->frames;
    if (cache && to->entry && !to->entry_failed) {
        const rfx_packet_file *file = rfx_store_entry_get_packets(to->entry);
        rfx_disk_cache_add(cache, key, file->descriptor, file->start, file->size);
    }
    return true;
}

static int64_t index_of(const run_state *state, int64_t item)
{
    if (!state->units->items)
        return item;
    return item < (int64_t)state->originals.count ? state->originals.items[item]
                                                  : state->units->count;
}

static bool recurs(const run_state *state, const rfx_unit *unit)
{
    return !state->writer->any_order &&
           (unit->next || unit->first + state->units->period < state->task->clip->frames);
}

static bool write_frame(const run_state *state, AVPacket *packet, int64_t frame, rfx_error *error)
{
    packet->pts = frame;
    rfx_monitor_add_frames(state->task->monitor, 1);
    return rfx_monitor_check(state->task->monitor, error) &&
           state->writer->sink.write(state->writer->sink.context, packet, error);
}

/* With no order to keep, a frame's repeats are written while its packet is at hand. */
static bool write_repeats(const run_state *state, AVPacket *packet, int64_t index, rfx_error *error)
{
    do {
        const rfx_unit unit = rfx_units_get(state->units, index);
        for (int64_t at = unit.first; at < state->task->clip->frames; at += state->units->period)
            if (!write_frame(state, packet, at, error))
                return false;
        index = unit.next;
    } while (index);
    return true;
}

static bool cancel_others_unless(bool succeeded, run_state *state, const rfx_error *error)
{
    if (!succeeded && !atomic_exchange(&state->others.cancelled, true))
        state->first_error = *error;
    return succeeded;
}

/* A segment that cannot be stored, or need not be, is left to be encoded when its turn comes. */
static bool prepare_unit(run_state *state, rfx_worker *worker, unit_slot *slot, int64_t index,
                         rfx_error *error)
{
    const rfx_task *task = state->task;
    const rfx_unit unit = rfx_units_get(state->units, index);
    const bool is_in_turn = !task->threads.pool;
    const bool is_stored =
        (unit.segment && !is_in_turn) ||
        (unit.key && (task->shares_units || task->cache || recurs(state, &unit)));
    bool is_new = true;
    *slot = (unit_slot){
        slot->packet ? slot->packet : av_packet_alloc(),
        .entry = is_stored ? rfx_packet_store_acquire(state->store, unit.key, &is_new) : NULL};
    if (!is_new || (unit.segment && !slot->entry))
        return slot->packet || rfx_out_of_memory(error);

    packet_route to = {state, slot->entry, unit.segment ? NULL : slot->packet,
                       .counts = unit.segment != NULL};
    const bool made = (slot->packet || rfx_out_of_memory(error)) &&
                      read_or_encode(state, worker, &unit, &to,
                                     is_in_turn ? task->monitor : &state->others, error);
    if (slot->entry)
        rfx_store_entry_finish(slot->entry, made && !to.entry_failed);
    if (!made) {
        rfx_monitor_add_frames(task->monitor, -to.counted);
        return to.entry_failed;
    }
    slot->is_counted = to.counts;
    slot->has_packet = to.packet != NULL;
    slot->is_written = state->writer->any_order;
    return !slot->is_written || write_repeats(state, slot->packet, index, error);
}

static bool prepare(void *context, rfx_worker *worker, void *slot, int64_t item, rfx_error *error)
{
    return cancel_others_unless(prepare_unit(context, worker, slot, index_of(context, item), error),
                                context, error);
}

static bool would_wait(void *slot)
{
    const rfx_store_entry *entry = ((unit_slot *)slot)->entry;
    return entry && !rfx_store_entry_is_finished(entry);
}

/* An entry is missing or incomplete if the disk is full, or if the job that began it failed. */
static bool fetch_unit(run_state *state, rfx_store_entry *entry, const rfx_unit *unit,
                       packet_route *to, rfx_error *error)
{
    rfx_monitor *monitor = state->task->monitor;
    to->monitor = monitor;
    if (entry && rfx_store_entry_wait(entry, monitor))
        return copy_packets(rfx_store_entry_get_packets(entry), to, error);
    return rfx_monitor_check(monitor, error) &&
           read_or_encode(state, state->own_worker, unit, to, monitor, error);
}

static bool write_original(run_state *state, unit_slot *slot, int64_t index, rfx_error *error)
{
    const rfx_unit unit = rfx_units_get(state->units, index);
    if (slot->is_written)
        return true;
    if (unit.segment)
        return fetch_unit(state, slot->entry, &unit,
                          &(packet_route){state, .first = &unit.first, .counts = !slot->is_counted},
                          error);
    return (slot->has_packet ||
            fetch_unit(state, slot->entry, &unit, &(packet_route){state, .packet = slot->packet},
                       error)) &&
           (state->writer->any_order ? write_repeats(state, slot->packet, index, error)
                                     : write_frame(state, slot->packet, unit.first, error));
}

/* `index` counts units over all periods. */
static bool write_repeat(run_state *state, int64_t index, rfx_error *error)
{
    const rfx_units *units = state->units;
    rfx_unit unit = units->items[index % units->count];
    rfx_store_entry **entry = &state->entries[unit.original];
    const int64_t first = unit.first + index / units->count * units->period;
    const bool written = fetch_unit(state, *entry, &unit,
                                    &(packet_route){state, .first = &first, .counts = true}, error);
    if (!unit.next && units->period == state->task->clip->frames)
        rfx_store_entry_release(entry, state->task->shares_units);
    return written;
}

/* Writes an original, and the repeats up to the next one. */
static bool write_in_order(void *context, void *slot, int64_t item, rfx_error *error)
{
    run_state *state = context;
    unit_slot *made = slot;
    const int64_t index = index_of(state, item);
    const rfx_unit unit = rfx_units_get(state->units, index);
    bool going = write_original(state, made, index, error);
    if (recurs(state, &unit))
        FFSWAP(rfx_store_entry *, state->entries[index], made->entry);
    rfx_store_entry_release(&made->entry, state->task->shares_units);
    for (int64_t i = index + 1; going && !state->writer->any_order && i < index_of(state, item + 1);
         i++)
        going = write_repeat(state, i, error);
    return cancel_others_unless(going, state, error);
}

static void free_slot(void *slot)
{
    av_packet_free(&((unit_slot *)slot)->packet);
    rfx_store_entry_release(&((unit_slot *)slot)->entry, true);
}

static bool list_originals(run_state *state, rfx_error *error)
{
    const rfx_units *units = state->units;
    if (!units->items)
        return true;
    for (int i = 0; i < units->count; i++)
        if (units->items[i].original == i && !RFX_APPEND(state->originals, i))
            return rfx_out_of_memory(error);
    return (state->entries = rfx_alloc((size_t)units->count, sizeof(rfx_store_entry *), error));
}

static bool write_first_period(run_state *state, rfx_pass_runner *runner, rfx_pass_runner *spare,
                               rfx_error *error)
{
    const rfx_task *task = state->task;
    const rfx_units *units = state->units;
    rfx_pass pass = {
        .items = units->items ? (int64_t)state->originals.count : units->count,
        .form = state->writer->form,
        .slot_size = sizeof(unit_slot),
        .more_slots = units->items && units->items->segment ? SEGMENTS_AHEAD : 0,
        .toolkit = state->writer->toolkit,
        .context = state,
        .make = prepare,
        .would_wait = would_wait,
        .use = write_in_order,
        .release = free_slot,
    };
    const int64_t items = pass.items;
    if (!rfx_pass_runner_init(runner, task, &pass, error))
        return false;
    pass.items = 1;
    if (task->threads.pool && !rfx_pass_runner_init(spare, task, &pass, error))
        return false;
    state->own_worker = task->threads.pool ? spare->workers : runner->workers;
    const bool written = rfx_pass_runner_run(runner, items, task->threads, task->monitor, error);
    if (state->others.cancelled)
        *error = state->first_error;
    return written;
}

bool rfx_unit_writer_run(const rfx_unit_writer *writer, const rfx_task *task, rfx_error *error)
{
    const rfx_units *units = writer->units;
    if (units->count == 0)
        return true;
    rfx_packet_store *own_store = task->store ? NULL : rfx_packet_store_create(error);
    run_state state = {writer, task, units, task->store ? task->store : own_store,
                       .others.parent = task->monitor};
    rfx_pass_runner runner = {0}, spare = {0};
    bool going = state.store && list_originals(&state, error) &&
                 write_first_period(&state, &runner, &spare, error);
    const int64_t later = writer->any_order ? 0 : task->clip->frames - units->period;
    for (int64_t i = 0; going && i < later; i++)
        going = write_repeat(&state, units->count + i, error);
    if (task->reused_frames)
        *task->reused_frames = task->clip->frames - state.encoded_frames;

    rfx_pass_runner_free(&runner);
    rfx_pass_runner_free(&spare);
    for (int64_t i = 0; state.entries && i < units->count; i++)
        rfx_store_entry_release(&state.entries[i], task->shares_units);
    free(state.entries);
    free(state.originals.items);
    rfx_packet_store_free(own_store);
    return going;
}
