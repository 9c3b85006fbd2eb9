/* Finds the best two of each row of scores in a GPU's memory: on a stream, and again from a graph.
 *     nvcc top_k.c $(pkg-config --cflags --libs clrs-core) */
#include <clrs_cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 2, LENGTH = 5, K = 2 };

typedef struct data {
    float scores[ROWS][LENGTH];
    uint32_t best[ROWS][K];
} data;

static void check(clrs_status status)
{
    if (status != CLRS_OK) {
        fprintf(stderr, "%s\n", clrs_last_error());
        exit(EXIT_FAILURE);
    }
}

static void check_cuda(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}

static void print_best(const data *on_gpu, cudaStream_t stream)
{
    data found;
    check_cuda(cudaMemcpyAsync(&found, on_gpu, sizeof found, cudaMemcpyDeviceToHost, stream));
    check_cuda(cudaStreamSynchronize(stream));
    printf("%u %u, %u %u\n", found.best[0][0], found.best[0][1], found.best[1][0], found.best[1][1]);
}

int main(void)
{
    clrs_handle *clrs;
    cudaStream_t stream;
    data *on_gpu, on_host = {.scores = {{3, 9, 4, 1, 5}, {8, 2, 6, 7, 0}}};
    check(clrs_cuda_create(0, &clrs));
    check_cuda(cudaStreamCreate(&stream));
    check_cuda(cudaMalloc((void **)&on_gpu, sizeof *on_gpu));
    const clrs_job *job = CLRS_JOB(.type = CLRS_F32, .length = LENGTH, .count = ROWS, .k = K, .descending = true,
                                   .keys = clrs_cuda_view(on_gpu->scores, sizeof on_gpu->scores),
                                   .indices_out = clrs_cuda_view(on_gpu->best, sizeof on_gpu->best));

    check_cuda(cudaMemcpyAsync(on_gpu, &on_host, sizeof on_host, cudaMemcpyHostToDevice, stream));
    check(clrs_cuda_enqueue(clrs, stream, CLRS_SELECT, job));
    print_best(on_gpu, stream); /* 1 4, 0 3 */

    /* A job that has run once can be captured, and replayed on other scores. */
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    check(clrs_cuda_enqueue(clrs, stream, CLRS_SELECT, job));
    check_cuda(cudaStreamEndCapture(stream, &graph));
    check_cuda(cudaGraphInstantiate(&replay, graph, 0));
    on_host.scores[1][4] = 10;
    check_cuda(cudaMemcpyAsync(on_gpu, &on_host, sizeof on_host, cudaMemcpyHostToDevice, stream));
    check_cuda(cudaGraphLaunch(replay, stream));
    print_best(on_gpu, stream); /* 1 4, 4 0 */

    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
    cudaFree(on_gpu);
    cudaStreamDestroy(stream);
    clrs_destroy(clrs);
    return 0;
}
