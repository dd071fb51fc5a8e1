/* Gives hosts aluminium and mobile ions: new atoms, and the table /cations. */
#ifndef POREPIPE_CATIONS_CATIONS_H
#define POREPIPE_CATIONS_CATIONS_H

#include "driver/stage.h"
#include "model/ions.h"
#include "stream/column.h"

#define CATIONS_TABLE "/cations"

enum { MOST_ION_KINDS = 4, MOST_IONS = 2000 };

typedef struct {
    ModelOptions model;
    TextList ions;
    const char *counts; /* no list, which would drop a number that comes twice */
    double ratio;       /* of Si to Al; 0 to leave the framework as it is */
    uint64_t seed;
    bool keep_places, keep_going, print;
    Compute compute;
} CationOptions;

/* What each host is to get. Kind k is the model's species k. */
typedef struct {
    Model model;
    Ion kinds[MOST_ION_KINDS];
    int kind_count;
    int given; /* the first kinds have counts; any other is the last, and makes the cell neutral */
    size_t counts[MOST_ION_KINDS];
    bool keeps_places; /* of the crystal's own; each kind is then of another element */
} IonOrder;

extern CationOptions cations_options;
extern const Stage CATIONS_STAGE;
extern const Report CATIONS_REPORT;
extern const Column CATION_CELLS;

IonOrder order_read(const CationOptions *options);
void store_cations(Stream *target, const Stream *source, const IonOrder *order,
                   CationOptions *options);

#endif
