/* The constants of a GPU's kernel for the least or the greatest key of a box. */
CONSTANT(is_greatest, IS_GREATEST, "Whether the greatest key is wanted, and not the least.")
CONSTANT(columns, COLUMNS, "Pixels along axis 0 that each work-item takes.")
CONSTANT(rows, ROWS, "Outputs of a patch along axis 1; at most the window's size there.")
CONSTANT(layers, LAYERS, "Outputs of a patch along axis 2.")
#undef CONSTANT
