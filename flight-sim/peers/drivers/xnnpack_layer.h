// One layer on XNNPACK's scalar micro-kernels. Its operators do not build for a 32-bit PowerPC, so
// this packs the weights and lays out the indirection buffers.
#include <algorithm>
#include <cmath>
#include <type_traits>
#include <vector>

#include "xnnpack/igemm.h"
#include "xnnpack/vunary.h"

// A plane has this many zeros on each side, which is enough for a kernel of 5.
constexpr int BORDER = 2;
// The kernels make four pixels at a time.
constexpr int PIXELS = 4;

// A correlation. With a spread of 2, its input lies on the even rows and columns of a larger plane.
struct Layer {
    int channels_in, channels_out, kernel, stride, spread;
    float slope;
    std::vector<float> weights, biases;
};

template <class T> struct Plane {
    int side, channels;
    // What one count of an int8 stands for.
    float unit;
    std::vector<T> values = std::vector<T>((side + 2 * BORDER) * (side + 2 * BORDER) * channels);

    T *at(int y, int x) {
        return &values[((y + BORDER) * (side + 2 * BORDER) + x + BORDER) * channels];
    }
};

// The outputs of a layer that share weights: four or two channels, at one parity of row and column.
template <class T> struct Block {
    // The inputs of an output are `runs` rows of `run` values.
    int channels, run, runs;
    std::vector<char> packed;
    std::vector<const T *> sources;
    std::vector<T *> destinations;

    template <class Number> void pack(Number number) {
        packed.insert(packed.end(), (char *)&number, (char *)(&number + 1));
    }
};

static void multiply(const Block<float> &block, const float **sources, float *to, int step) {
    const auto kernel =
        block.channels > 2 ? xnn_f32_igemm_ukernel_4x4__scalar : xnn_f32_igemm_ukernel_4x2__scalar;
    kernel(PIXELS, block.channels, block.run * sizeof(float), block.runs * PIXELS * sizeof(void *),
           sources, (const float *)block.packed.data(), to, step * sizeof(float), 0, 0, nullptr,
           nullptr);
}

static void multiply(const Block<int8_t> &block, const int8_t **sources, int8_t *to, int step) {
    static const xnn_qs8_qc8w_conv_minmax_params limits = {{0, -127, 127}};
    const auto kernel = block.channels > 2
                            ? xnn_qs8_qc8w_igemm_minmax_fp32_ukernel_4x4__scalar_imagic
                            : xnn_qs8_qc8w_igemm_minmax_fp32_ukernel_4x2__scalar_imagic;
    kernel(PIXELS, block.channels, block.run, block.runs * PIXELS * sizeof(void *), sources,
           block.packed.data(), to, step, 0, 0, nullptr, &limits);
}

static void activate(float *values, int count, float slope) {
    const xnn_f32_lrelu_params parameters = {{slope}};
    xnn_f32_vlrelu_ukernel__scalar_u4(count * sizeof(float), values, values, &parameters);
}

static void activate(int8_t *values, int count, float slope) {
    const xnn_qs8_lrelu_params parameters = {{0, 256, int32_t(256 * slope + 0.5f), 0}};
    xnn_qs8_vlrelu_ukernel__scalar_select_u4(count, values, values, &parameters);
}

static float largest(const float *values, size_t count) {
    const auto [low, high] = std::minmax_element(values, values + count);
    return std::max({-*low, *high, 1e-6f});
}

// A tap of the kernel along one axis, and how far its input lies from the output's own.
struct Tap {
    int index, offset;
};

static std::vector<Tap> taps_at(const Layer &layer, int parity) {
    std::vector<Tap> taps;
    for (int index = 0; index < layer.kernel; index++) {
        const int offset = parity + index - layer.kernel / 2;
        if (offset % layer.spread == 0) taps.push_back({index, offset / layer.spread});
    }
    return taps;
}

// Biases, then weights term by term, then for int8 each channel's scale.
template <class T>
static void pack(Block<T> &block, const Layer &layer, int first, const std::vector<int> &terms,
                 float unit_in, float unit_out) {
    constexpr bool is_float = std::is_same_v<T, float>;
    const int width = block.channels > 2 ? 4 : 2,
              length = layer.weights.size() / layer.channels_out;
    std::vector<int> channels;
    for (int lane = 0; lane < width; lane++)
        channels.push_back(first + std::min(lane, block.channels - 1));
    const auto unit = [&](int channel) {
        return largest(&layer.weights[channel * length], length) / 127;
    };

    for (int channel : channels) {
        if (is_float)
            block.pack(layer.biases[channel]);
        else
            block.pack(int32_t(std::lround(layer.biases[channel] / (unit_in * unit(channel)))));
    }
    for (int term : terms) {
        for (int channel : channels) {
            const float weight = layer.weights[channel * length + term];
            block.pack(is_float ? T(weight) : T(std::lround(weight / unit(channel))));
        }
    }
    for (int channel : channels) {
        if (!is_float) block.pack(unit_in * unit(channel) / unit_out);
    }
}

// One pointer serves a whole row of the kernel, which the border makes contiguous. The operators
// take a pointer for each tap, and so some 7% more instructions.
template <class T>
static Block<T> lay_out(const Layer &layer, Plane<T> &from, Plane<T> &to, int phase, int first) {
    const int down = phase / 2, right = phase % 2;
    const std::vector<Tap> rows = taps_at(layer, down), columns = taps_at(layer, right);
    Block<T> block{std::min(4, layer.channels_out - first), int(columns.size()) * layer.channels_in,
                   int(rows.size())};

    std::vector<int> terms;
    for (Tap row : rows)
        for (Tap column : columns)
            for (int channel = 0; channel < layer.channels_in; channel++)
                terms.push_back((channel * layer.kernel + row.index) * layer.kernel + column.index);
    pack(block, layer, first, terms, from.unit, to.unit);

    const int grid = from.side / layer.stride;
    for (int place = 0; place < grid * grid; place += PIXELS) {
        const int y = place / grid, x = place % grid;
        block.destinations.push_back(to.at(y * layer.spread + down, x * layer.spread + right) +
                                     first);
        for (Tap row : rows)
            for (int pixel = x; pixel < x + PIXELS; pixel++)
                block.sources.push_back(from.at(y * layer.stride + row.offset,
                                                pixel * layer.stride + columns[0].offset));
    }
    return block;
}

template <class T>
static std::vector<Block<T>> blocks_of(const Layer &layer, Plane<T> &from, Plane<T> &to) {
    std::vector<Block<T>> blocks;
    for (int phase = 0; phase < layer.spread * layer.spread; phase++)
        for (int first = 0; first < layer.channels_out; first += 4)
            blocks.push_back(lay_out(layer, from, to, phase, first));
    return blocks;
}

template <class T>
static void apply(const Layer &layer, std::vector<Block<T>> &blocks, Plane<T> &to) {
    for (size_t group = 0; group < blocks[0].destinations.size(); group++) {
        for (Block<T> &block : blocks) {
            multiply(block, &block.sources[group * block.runs * PIXELS], block.destinations[group],
                     layer.spread * to.channels);
        }
    }
    for (int y = 0; y < to.side && layer.slope != 1; y++)
        activate(to.at(y, 0), to.side * to.channels, layer.slope);
}
