! 100 tracks, every tenth of them renewed. Copy the module into your own code.

module trackgen
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: TRACKGEN_OK = 0, TRACKGEN_HOST = 0, TRACKGEN_DEVICE = 1, TRACKGEN_VALID = 1
  enum, bind(c)
    enumerator :: TRACKGEN_CENTER, TRACKGEN_LEFT, TRACKGEN_RIGHT, TRACKGEN_TANGENT, TRACKGEN_CURVATURE
    enumerator :: TRACKGEN_ARCLENGTH, TRACKGEN_COUNT, TRACKGEN_LENGTH, TRACKGEN_SEED, TRACKGEN_ATTEMPTS, TRACKGEN_STATUS
  end enum

  interface
    integer(c_int) function trackgen_initialize(threads) bind(c)
      import
      integer(c_int32_t), value :: threads
    end function

    integer(c_int) function trackgen_finalize() bind(c)
      import
    end function

    type(c_ptr) function trackgen_last_error() bind(c)
      import
    end function

    integer(c_int) function trackgen_pipeline_create(preset, toml, num_envs, place, pipeline) bind(c)
      import
      character(kind=c_char), intent(in) :: preset(*), toml(*)
      integer(c_int32_t), value :: num_envs, place
      type(c_ptr), intent(out) :: pipeline
    end function

    subroutine trackgen_pipeline_destroy(pipeline) bind(c)
      import
      type(c_ptr), value :: pipeline
    end subroutine

    integer(c_int) function trackgen_batch_create(pipeline, place, batch) bind(c)
      import
      type(c_ptr), value :: pipeline
      integer(c_int32_t), value :: place
      type(c_ptr), intent(out) :: batch
    end function

    subroutine trackgen_batch_destroy(batch) bind(c)
      import
      type(c_ptr), value :: batch
    end subroutine

    integer(c_int) function trackgen_batch_shape(batch, num_envs, stride) bind(c)
      import
      type(c_ptr), value :: batch
      integer(c_int32_t), intent(out) :: num_envs, stride
    end function

    integer(c_int) function trackgen_batch_array(batch, which, address) bind(c)
      import
      type(c_ptr), value :: batch
      integer(c_int32_t), value :: which
      type(c_ptr), intent(out) :: address
    end function

    integer(c_int) function trackgen_generate(pipeline, batch, base, first) bind(c)
      import
      type(c_ptr), value :: pipeline, batch
      integer(c_int32_t), value :: base, first
    end function

    integer(c_int) function trackgen_regenerate(pipeline, batch, mask, mask_size, base, first) bind(c)
      import
      type(c_ptr), value :: pipeline, batch
      integer(c_int32_t), intent(in) :: mask(*)
      integer(c_size_t), value :: mask_size
      integer(c_int32_t), value :: base, first
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  subroutine check(code)
    use, intrinsic :: iso_fortran_env, only: error_unit
    integer(c_int), intent(in) :: code
    character(kind=c_char), pointer :: message(:)
    if (code == TRACKGEN_OK) return
    call c_f_pointer(trackgen_last_error(), message, [strlen(trackgen_last_error())])
    write (error_unit, '(*(a))') 'trackgen: ', message
    error stop 1
  end subroutine

  type(c_ptr) function array(batch, which)
    type(c_ptr), intent(in) :: batch
    integer(c_int), intent(in) :: which
    call check(trackgen_batch_array(batch, which, array))
  end function

end module

program tracks
  use trackgen
  implicit none

  integer(c_int32_t), parameter :: envs = 100
  type(c_ptr) :: pipeline, batch
  integer(c_int32_t) :: done(envs), num_envs, stride, e
  real(c_float), pointer :: center(:, :, :), length(:)
  integer(c_int32_t), pointer :: points(:)
  integer(c_int8_t), pointer :: status(:)

  call check(trackgen_initialize(0))
  call check(trackgen_pipeline_create(c_null_char, "generator = 'polar'"//c_new_line//"half_width = 0.05"//c_null_char, &
                                      envs, TRACKGEN_HOST, pipeline))
  call check(trackgen_batch_create(pipeline, TRACKGEN_HOST, batch))
  call check(trackgen_generate(pipeline, batch, 42, 0))

  done = 0
  done(1::10) = 1
  call check(trackgen_regenerate(pipeline, batch, done, size(done, kind=c_size_t), 42, envs))

  call check(trackgen_batch_shape(batch, num_envs, stride))
  call c_f_pointer(array(batch, TRACKGEN_CENTER), center, [2, stride, num_envs])
  call c_f_pointer(array(batch, TRACKGEN_COUNT), points, [num_envs])
  call c_f_pointer(array(batch, TRACKGEN_LENGTH), length, [num_envs])
  call c_f_pointer(array(batch, TRACKGEN_STATUS), status, [num_envs])
  do e = 1, num_envs
    if (status(e) == TRACKGEN_VALID) print '(i0, 1x, i0, 3es16.8)', e - 1, points(e), length(e), center(:, points(e), e)
  end do
  print '(a, i0)', 'valid ', count(status == TRACKGEN_VALID)

  call trackgen_batch_destroy(batch)
  call trackgen_pipeline_destroy(pipeline)
  call check(trackgen_finalize())
end program
