#define CL_TARGET_OPENCL_VERSION 120
#include "saxpy.h"
#include <CL/cl.h>
#include <stdlib.h>

enum { NO_DEVICE = 77, MOST_PLATFORMS = 16 };

// The driver compiles this when the program runs.
static const char *source = "kernel void saxpy(float a, global const float *x, global float *y) {\n"
                            "  size_t i = get_global_id(0);\n"
                            "  y[i] = a * x[i] + y[i];\n"
                            "}\n";

static void check(cl_int status) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "OpenCL: error %d\n", status);
    exit(1);
  }
}

static cl_kernel build_kernel(cl_context context, cl_device_id device) {
  cl_int status;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status);
  check(clBuildProgram(program, 1, &device, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "saxpy", &status);
  check(status);
  check(clReleaseProgram(program));
  return kernel;
}

static cl_mem copy_in(cl_context context, float *data, size_t bytes) {
  cl_int status;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data, &status);
  check(status);
  return buffer;
}

static void saxpy(cl_device_id device, size_t n, float a, float *x, float *y) {
  cl_int status;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status);
  cl_kernel kernel = build_kernel(context, device);

  size_t bytes = n * sizeof(float);
  cl_mem device_x = copy_in(context, x, bytes), device_y = copy_in(context, y, bytes);
  check(clSetKernelArg(kernel, 0, sizeof a, &a));
  check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &device_x));
  check(clSetKernelArg(kernel, 2, sizeof(cl_mem), &device_y));
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL));
  check(clEnqueueReadBuffer(queue, device_y, CL_TRUE, 0, bytes, y, 0, NULL, NULL));

  check(clReleaseMemObject(device_x));
  check(clReleaseMemObject(device_y));
  check(clReleaseKernel(kernel));
  check(clReleaseCommandQueue(queue));
  check(clReleaseContext(context));
}

static cl_device_id find_device(cl_device_type type) {
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint count = 0;
  cl_device_id device;
  if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
    return NULL;
  for (cl_uint p = 0; p < count && p < MOST_PLATFORMS; p++)
    if (clGetDeviceIDs(platforms[p], type, 1, &device, NULL) == CL_SUCCESS)
      return device;
  return NULL;
}

int main(void) {
  static float x[N], y[N];
  cl_device_id device = find_device(CL_DEVICE_TYPE_GPU);
  if (!device)
    device = find_device(CL_DEVICE_TYPE_ALL);
  if (!device) {
    puts("no OpenCL device (Debian: pocl-opencl-icd)");
    return NO_DEVICE;
  }
  char name[1024];
  check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));

  fill(x, y);
  saxpy(device, N, A, x, y);
  return report(y, name);
}
