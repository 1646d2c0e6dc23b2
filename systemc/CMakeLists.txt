chiplane_library(spec fmt::fmt)
