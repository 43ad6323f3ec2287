/* The bars are Am, F, G and E, whose G sharp leads back to the first note. */
#include "score.h"

/* clang-format off */
enum {
    E2 = 40, F2 = 41, G2 = 43, A2 = 45, B2 = 47,
    C3 = 48, D3 = 50, E3 = 52, F3 = 53, G3 = 55, Gs3 = 56, A3 = 57, B3 = 59,
    C4 = 60, D4 = 62, E4 = 64, F4 = 65, G4 = 67, Gs4 = 68, A4 = 69, B4 = 71,
    C5 = 72, D5 = 74, E5 = 76, F5 = 77, G5 = 79, Gs5 = 80, A5 = 81, B5 = 83,
    C6 = 84, D6 = 86, E6 = 88,
    t = TIE, r = REST
};

const int lead_part[STEPS] = {
    A5, t,  t,  E5,   t,  t,  A5, t,    C6,  t,  t,  t,    B5, t,  A5,  B5,
    C6, t,  t,  A5,   t,  t,  F5, t,    A5,  t,  t,  t,    t,  r,  G5,  A5,
    B5, t,  t,  G5,   t,  t,  B5, t,    D6,  t,  t,  t,    C6, t,  D6,  t,
    E6, t,  t,  t,    t,  t,  B5, A5,   Gs5, t,  t,  B5,   t,  t,  Gs5, t,
};

/* The last bar holds back its third for two beats. */
const int arpeggio_part[STEPS] = {
    A3, C4, E4, A4,   C5, A4, E4, C4,   A3,  C4, E4, A4,   C5, A4,  E4, C4,
    A3, C4, F4, A4,   C5, A4, F4, C4,   A3,  C4, F4, A4,   C5, A4,  F4, C4,
    B3, D4, G4, B4,   D5, B4, G4, D4,   B3,  D4, G4, B4,   D5, B4,  G4, D4,
    B3, E4, A4, B4,   E5, B4, A4, E4,   Gs3, B3, E4, Gs4,  B4, Gs4, E4, D4,
};

const int bass_part[STEPS] = {
    A2, t,  A3, A2,   r,  A2, A3, t,    A2,  t,  A3, A2,   E3, t,  G2, t,
    F2, t,  F3, F2,   r,  F2, F3, t,    F2,  t,  F3, F2,   C3, t,  F2, t,
    G2, t,  G3, G2,   r,  G2, G3, t,    G2,  t,  G3, G2,   D3, t,  G2, t,
    E2, t,  E3, E2,   r,  E2, E3, t,    E2,  t,  E3, E2,   B2, t,  E2, t,
};

const char drum_part[STEPS + 1] = "K.hhS.hKK.hhS.o."
                                  "K.hhS.hKK.hhS.oh"
                                  "K.hhS.hKK.hhS.o."
                                  "K.hhS.hKK.SSSTTT";
/* clang-format on */
