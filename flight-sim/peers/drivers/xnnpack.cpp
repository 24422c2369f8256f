// An autoencoder's l2 score. In: bands, layers, the tile band after band, then each layer.
// Out: a score for each interval. Two intervals: f32, int8.
#include <array>

#include "driver.h"
#include "xnnpack_layer.h"

constexpr int TILE_SIDE = 64, TILE_AREA = TILE_SIDE * TILE_SIDE;

// What each level of a band stands for, in deviations from the band's mean.
static void normalize(const uint8_t *band, float *samples) {
    uint32_t sum = 0, squares = 0;
    for (int at = 0; at < TILE_AREA; at++) sum += band[at], squares += band[at] * band[at];
    const double mean = double(sum) / TILE_AREA,
                 variance = double(squares) / TILE_AREA - mean * mean;
    const float gain = 1 / std::max(std::sqrt(variance), 0.5);
    for (int level = 0; level < 256; level++)
        samples[level] = (level_as_float[level] - float(mean)) * gain;
}

// Visits each value of a band with the tile's level at its place.
template <class T, class Visit>
static void each_value(Plane<T> &plane, int band, const uint8_t *tile, Visit visit) {
    const uint8_t *level = tile + band * TILE_AREA;
    const int bands = plane.channels;
    for (int y = 0; y < TILE_SIDE; y++) {
        T *row = plane.at(y, 0) + band;
        for (int x = 0; x < TILE_SIDE; x++) visit(row[x * bands], *level++);
    }
}

static void store(float &to, float sample, float) { to = sample; }

static void store(int8_t &to, float sample, float unit) {
    to = int(std::clamp(sample / unit, -127.0f, 127.0f) + 128.5f) - 128;
}

static float sample_of(float value, float) { return value; }

static float sample_of(int8_t value, float unit) {
    return (level_as_float[value + 128] - 128) * unit;
}

// Scores the tile in one interval, and returns every plane.
template <class T>
static std::vector<Plane<T>> score(const std::vector<Layer> &layers, const uint8_t *tile,
                                   const std::vector<float> &units) {
    const int bands = layers[0].channels_in;
    std::vector<Plane<T>> planes = {{TILE_SIDE, bands, units[0]}};
    for (const Layer &layer : layers) {
        const int side = planes.back().side * layer.spread / layer.stride;
        planes.push_back({side, layer.channels_out, units[planes.size()]});
    }
    std::vector<std::vector<Block<T>>> blocks;
    for (size_t at = 0; at < layers.size(); at++) {
        blocks.push_back(blocks_of(layers[at], planes[at], planes[at + 1]));
    }
    std::vector<std::array<float, 256>> samples(bands);

    meter_start();
    for (int band = 0; band < bands; band++) {
        normalize(tile + band * TILE_AREA, samples[band].data());
        T inputs[256];
        for (int level = 0; level < 256; level++)
            store(inputs[level], samples[band][level], units[0]);
        each_value(planes[0], band, tile, [&](T &value, uint8_t level) { value = inputs[level]; });
    }
    for (size_t at = 0; at < layers.size(); at++) apply(layers[at], blocks[at], planes[at + 1]);
    float total = 0;
    for (int band = 0; band < bands; band++) {
        each_value(planes.back(), band, tile, [&](T value, uint8_t level) {
            const float error = samples[band][level] - sample_of(value, units.back());
            total += error * error;
        });
    }
    const float l2 = std::sqrt(total);
    meter_stop();

    give(&l2, sizeof l2);
    return planes;
}

// The unit at which int8 holds what a plane had before its leaky ReLU.
static float unit_for(std::vector<float> values, float slope) {
    for (float &value : values) value /= value < 0 ? slope : 1;
    return largest(values.data(), values.size()) / 127;
}

static Layer take_layer() {
    Layer layer{take_word(), take_word(), take_word(), take_word(), take_word()};
    require(layer.kernel == 3 || layer.kernel == 5, "a kernel must be 3 or 5 wide");
    layer.weights.resize(layer.channels_out * layer.channels_in * layer.kernel * layer.kernel);
    layer.biases.resize(layer.channels_out);
    take(&layer.slope, sizeof(float));
    take(layer.weights.data(), layer.weights.size() * sizeof(float));
    take(layer.biases.data(), layer.biases.size() * sizeof(float));
    return layer;
}

int main(int count, char **arguments) {
    open_files(count, arguments);
    std::vector<uint8_t> tile(take_word() * TILE_AREA);
    std::vector<Layer> layers(take_word());
    take(tile.data(), tile.size());
    std::generate(layers.begin(), layers.end(), take_layer);

    std::vector<float> units(layers.size() + 1, 1);
    const auto planes = score<float>(layers, tile.data(), units);
    for (size_t at = 0; at < planes.size(); at++) {
        units[at] = unit_for(planes[at].values, at == 0 ? 1 : layers[at - 1].slope);
    }
    score<int8_t>(layers, tile.data(), units);
}
