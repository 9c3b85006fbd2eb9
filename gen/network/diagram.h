/* Draws a network. */
#pragma once

#include "gen/common/text.h"
#include "gen/network/network.h"

/* A whole SVG document. Keys run from left to right, and the smaller one leaves a comparator on its upper wire. A
 * hollow end marks an output that is not used, and its wire stops there. */
void clrs_draw_network(clrs_text *text, const clrs_net *net);
