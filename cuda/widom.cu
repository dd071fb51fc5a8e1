/* Launches the Widom kernels. Compiled once for each precision. */
#include "cuda/widom_kernels.cuh"

namespace
{

struct State {
    const WidomBatch *batch;
    Work work;
    BlockSums *sums;
    int device, blocks;
    bool has_guests[2]; /* that are not plain, and that are */
    bool has_flexible;
    DeviceMemory memory;
    /* These grow with the largest launch. */
    WidomTask *tasks;
    BlockSums *parts;
    int task_capacity;
    DeviceMemory task_memory;
};

void open_batch(void **handle, const WidomBatch *batch)
{
    State *state = open_state<State>(handle);
    Work *work = &state->work;
    state->batch = batch;
    state->task_memory.on_gpu = true;
    work->batch = *batch;
    mirror_potential(&state->memory, &work->batch.potential);
    MIRROR(&state->memory, work->batch.jobs, batch->job_count);
    MIRROR(&state->memory, work->batch.job_of_tile, batch->tile_count);
    DEVICE_ARRAY(&state->memory, work->map, size_t(batch->tile_count) * TILE_VOXELS);
    DEVICE_ARRAY(&state->memory, work->found, size_t(batch->tile_count) * TILE_VOXELS);
    DEVICE_ARRAY(&state->memory, work->summaries, batch->tile_count);
    DEVICE_ARRAY(&state->memory, work->next, 1);
    DEVICE_ARRAY(&state->memory, state->sums, batch->job_count);

    check(cudaGetDevice(&state->device));
    for (const WidomJob *job = batch->jobs; job < batch->jobs + batch->job_count; job++) {
        state->has_guests[is_plain(batch, job)] = true;
        state->has_flexible |= job->conformers.shapes != NULL;
    }
    state->blocks =
        allocate_lists(&state->memory, sample_tasks<true>, WARPS,
                       state->has_flexible ? LISTS : GROWTH_LIST, &batch->potential, &work->lists);
}

void close_batch(void *handle)
{
    device_release(&static_cast<State *>(handle)->task_memory);
    close_state<State>(handle);
}

void update_jobs(const State *state)
{
    DEVICE_COPY(state->work.batch.jobs, state->batch->jobs, state->batch->job_count);
}

/* Runs a kernel, if the batch has its kind of guest. */
template <typename Kernel, typename... Arguments>
void launch(const State *state, bool plain, Kernel kernel, Arguments... arguments)
{
    if (state->has_guests[plain]) {
        cudaMemset(state->work.next, 0, sizeof(int));
        kernel<<<state->blocks, THREADS>>>(state->work, arguments...);
    }
}

void survey(void *handle)
{
    const State *state = static_cast<State *>(handle);
    update_jobs(state);
    launch(state, false, survey_tiles<false>);
    launch(state, true, survey_tiles<true>);
}

void minimise(void *handle)
{
    const State *state = static_cast<State *>(handle);
    update_jobs(state);
    launch(state, false, minimise_tiles);
}

void summarise(void *handle, TileSummary *summaries)
{
    const State *state = static_cast<State *>(handle);
    update_jobs(state);
    summarise_tiles<<<blocks_for(state->batch->tile_count, WARPS), THREADS>>>(state->work);
    DEVICE_COPY(summaries, state->work.summaries, state->batch->tile_count);
}

void sample(void *handle, const WidomTask *tasks, int count, BlockSums *sums)
{
    State *state = static_cast<State *>(handle);
    const int jobs = state->batch->job_count;
    if (count > state->task_capacity) {
        state->task_capacity = count + count / 4;
        device_release(&state->task_memory);
        DEVICE_ARRAY(&state->task_memory, state->tasks, state->task_capacity);
        DEVICE_ARRAY(&state->task_memory, state->parts, state->task_capacity);
    }
    update_jobs(state);
    DEVICE_COPY(state->tasks, tasks, count);
    DEVICE_COPY(state->sums, sums, jobs);
    launch(state, false, sample_tasks<false>, state->tasks, count, state->parts);
    launch(state, true, sample_tasks<true>, state->tasks, count, state->parts);
    if (state->has_flexible)
        launch(state, false, sample_tasks<false, true>, state->tasks, count, state->parts);
    add_parts<<<blocks_for(jobs, WARPS), THREADS>>>(state->work, state->tasks, count, state->parts,
                                                    state->sums);
    DEVICE_COPY(sums, state->sums, jobs);
}

/* Each host thread chooses its own device. */
void read_map(void *handle, int tile, size_t voxels, float *map)
{
    const State *state = static_cast<State *>(handle);
    check(cudaSetDevice(state->device));
    DEVICE_COPY(map, &state->work.found[size_t(tile) * TILE_VOXELS], voxels);
}

void write_map(void *handle, int tile, size_t voxels, const float *map)
{
    const State *state = static_cast<State *>(handle);
    check(cudaSetDevice(state->device));
    DEVICE_COPY(&state->work.found[size_t(tile) * TILE_VOXELS], map, voxels);
}

} // namespace

extern "C" const WidomKernels KERNEL_NAME(widom) = {open_batch, survey,   minimise,  summarise,
                                                    sample,     read_map, write_map, close_batch};
