// PCA of 64x64 crops. In: k, the numbers of earlier crops, of a sol's and of those to score, then
// the crops. Out: the scores after a refit to all crops, then those after an update by the sol's.
// Four intervals: refit, score, update, score.
#include <Eigen/Eigenvalues>

#include "driver.h"

using Eigen::MatrixXf;
using Eigen::VectorXf;
using Crops = Eigen::Matrix<uint8_t, Eigen::Dynamic, Eigen::Dynamic>;

constexpr int PIXELS = 64 * 64;
// As many directions as the flight code follows at k = 10.
constexpr int DIRECTIONS = 16;
constexpr int POWER_ITERATIONS = 2;

struct Model {
    float count;
    VectorXf mean;
    // Orthogonal columns, the strongest last. Each is as long as its singular value.
    MatrixXf directions;
};

template <class Levels> static auto as_floats(const Levels &levels) {
    return levels.unaryExpr([](uint8_t level) { return level_as_float[level]; });
}

static VectorXf mean_of(const Eigen::Ref<const Crops> &crops) {
    Eigen::VectorXi sums = Eigen::VectorXi::Zero(PIXELS);
    for (const auto &crop : crops.colwise()) sums += crop.cast<int>();
    return sums.cast<float>() / crops.cols();
}

// The left singular vectors, times their singular values, by way of the small Gram matrix.
static MatrixXf strongest(const MatrixXf &columns) {
    MatrixXf gram = MatrixXf::Zero(columns.cols(), columns.cols());
    gram.selfadjointView<Eigen::Lower>().rankUpdate(columns.transpose());
    const Eigen::SelfAdjointEigenSolver<MatrixXf> solver(gram);
    return columns * solver.eigenvectors().rightCols(DIRECTIONS);
}

// Randomized subspace iteration, which takes far less than any of Eigen's exact decompositions.
static Model refit(const Eigen::Ref<const Crops> &crops) {
    Model model{float(crops.cols()), mean_of(crops), {}};
    const MatrixXf centred = as_floats(crops).colwise() - model.mean;
    MatrixXf mixes = MatrixXf::Random(crops.cols(), DIRECTIONS);
    for (int pass = 0; pass < POWER_ITERATIONS; pass++) {
        const MatrixXf basis = strongest(centred * mixes).colwise().normalized();
        mixes = strongest(centred.transpose() * basis).colwise().normalized();
    }
    model.directions = strongest(centred * mixes);
    return model;
}

// The flight code's method. Centring between the two means accounts for the mean's movement.
static void update(Model &model, const Eigen::Ref<const Crops> &sol) {
    const float count = model.count + sol.cols();
    const VectorXf step = mean_of(sol) - model.mean;
    const VectorXf centre = model.mean + (1 - std::sqrt(model.count / count)) * step;
    MatrixXf columns(PIXELS, DIRECTIONS + sol.cols());
    columns << model.directions, as_floats(sol).colwise() - centre;
    model = {count, model.mean + sol.cols() / count * step, strongest(columns)};
}

static void score(const Model &model, int k, const Eigen::Ref<const Crops> &batch) {
    const MatrixXf components = model.directions.rightCols(k).colwise().normalized();
    VectorXf scores(batch.cols()), centred(PIXELS), coordinates(k);
    meter_start();
    for (int at = 0; at < batch.cols(); at++) {
        centred = as_floats(batch.col(at)) - model.mean;
        coordinates.noalias() = components.transpose() * centred;
        scores[at] = std::sqrt(std::max(centred.squaredNorm() - coordinates.squaredNorm(), 0.0f));
    }
    meter_stop();
    give(scores.data(), scores.size() * sizeof(float));
}

int main(int count, char **arguments) {
    open_files(count, arguments);
    const int k = take_word(), earlier = take_word(), sol = take_word(), batch = take_word();
    require(k <= DIRECTIONS && earlier > DIRECTIONS, "k is too large, or the crops too few");
    Crops crops(PIXELS, earlier + sol + batch);
    take(crops.data(), crops.size());

    meter_start();
    Model model = refit(crops.leftCols(earlier + sol));
    meter_stop();
    score(model, k, crops.rightCols(batch));

    model = refit(crops.leftCols(earlier));
    meter_start();
    update(model, crops.middleCols(earlier, sol));
    meter_stop();
    score(model, k, crops.rightCols(batch));
}
