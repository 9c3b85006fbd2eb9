# The fixed text of clrs-gen's outputs, in the notation of gen/emit/template.h.
gen_templates = custom_target(
  input: files(
    'array.in',
    'comparison.in',
    'file.in',
    'float_mean.in',
    'float_order.in',
    'function.in',
    'heading.in',
    'json.in',
    'lane_by_lane.in',
    'load.in',
    'median.in',
    'min_max.in',
    'network.in',
    'order.in',
    'select.in',
    'sort.in',
    'topk.in',
  ),
  output: ['templates.c', 'templates.h'],
  command: embed,
)
