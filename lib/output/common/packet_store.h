/* Encoded frames by key, in temporary files, for the renders of one context to share. An entry is
 * the packets of one segment or one frame. Those that nobody holds are kept within a size. Any
 * thread may call these functions. */
#ifndef RFX_OUTPUT_COMMON_PACKET_STORE_H
#define RFX_OUTPUT_COMMON_PACKET_STORE_H

#include "base/monitor.h"
#include "output/common/packet_file.h"

typedef struct rfx_packet_store rfx_packet_store;
typedef struct rfx_store_entry rfx_store_entry;

rfx_packet_store *rfx_packet_store_create(rfx_error *error);
void rfx_packet_store_free(rfx_packet_store *store);

/* Removes the entries that nobody holds. */
void rfx_packet_store_clear(rfx_packet_store *store);

/* Holds the key's entry; key 0 always gives a new one. If `is_new` is set, append its packets and
 * then finish it, without waiting for any other. NULL if there is no temporary file to be had. */
rfx_store_entry *rfx_packet_store_acquire(rfx_packet_store *store, uint64_t key, bool *is_new);

rfx_packet_file *rfx_store_entry_get_packets(rfx_store_entry *entry);
void rfx_store_entry_finish(rfx_store_entry *entry, bool is_complete);
bool rfx_store_entry_is_finished(const rfx_store_entry *entry);

/* Until it is finished, reporting progress meanwhile. False if it is incomplete, or on a cancel. */
bool rfx_store_entry_wait(const rfx_store_entry *entry, const rfx_monitor *monitor);

/* Unless it `may_stay`, its last holder removes it. */
void rfx_store_entry_release(rfx_store_entry **held, bool may_stay);

#endif
