#include "gen/network/print.h"

void clrs_print_network(clrs_text *text, const clrs_net *net, const char *prefix)
{
    static const char *const macros[] = {[CLRS_KEEP_MIN] = "MIN", [CLRS_KEEP_MAX] = "MAX", [CLRS_KEEP_BOTH] = "CE"};
    for (unsigned i = 0; i < net->size; i++) {
        const clrs_comparator *const c = &net->comparators[i];
        const bool opens = i == 0 || c[-1].layer != c->layer;
        const bool closes = i + 1 == net->size || c[1].layer != c->layer;
        clrs_text_add(text, "%s%s%s(%d, %d);%s", opens ? "    " : " ", prefix, macros[c->keep], c->low, c->high,
                      closes ? "\n" : "");
    }
}

void clrs_print_network_size(clrs_text *text, const clrs_net *net)
{
    clrs_text_add(text, "%u comparator%s, depth %u", net->size, net->size == 1 ? "" : "s", net->depth);
}

unsigned clrs_print_network_function(clrs_text *text, const char *name, const char *type, const char *variables,
                                     const clrs_net *net)
{
    clrs_text_add(text, "\n/* ");
    clrs_print_network_size(text, net);
    clrs_text_add(text, " */\nINLINE void %s(%s *wire)\n{\n%s", name, type, variables);
    clrs_print_network(text, net, "");
    clrs_text_add(text, "}\n");
    return net->size;
}
