# Debian's xsimd links xtl, which it neither installs nor needs.
function(trackgen_mend_xsimd)
  get_target_property(links xsimd INTERFACE_LINK_LIBRARIES)
  if("xtl" IN_LIST links AND NOT TARGET xtl)
    list(REMOVE_ITEM links xtl)
    set_target_properties(xsimd PROPERTIES INTERFACE_LINK_LIBRARIES "${links}")
  endif()
endfunction()
