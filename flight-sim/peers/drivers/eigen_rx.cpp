// In: prior rows, batch rows, then both tables row by row; a row has VALUES values, which the
// compiler is told. Out: the batch's scores. Two intervals: fit, score.
#include <Eigen/Cholesky>

#include "driver.h"

// Up to here a plain loop over the rows beats Eigen's blocked product.
constexpr int UNROLLED_VALUES_MAX = 12;
// So many rows stay in the data cache.
constexpr int BLOCK_ROWS = 96;

using Row = Eigen::Matrix<float, VALUES, 1>;
using Square = Eigen::Matrix<float, VALUES, VALUES>;
using Table = Eigen::Matrix<float, VALUES, Eigen::Dynamic>;

static Row mean_of(const Table &table) {
    Row sum = Row::Zero();
    for (const auto &row : table.colwise()) sum += row;
    return sum / table.cols();
}

// Only its lower triangle.
static Square scatter_of(const Table &table, const Row &mean) {
    Square scatter = Square::Zero();
    if constexpr (VALUES <= UNROLLED_VALUES_MAX) {
        for (const auto &row : table.colwise()) {
            const Row offset = row - mean;
            scatter.triangularView<Eigen::Lower>() += offset.lazyProduct(offset.transpose());
        }
    } else {
        for (int first = 0; first < table.cols(); first += BLOCK_ROWS) {
            const int rows = std::min<int>(BLOCK_ROWS, table.cols() - first);
            const Table offsets = table.middleCols(first, rows).colwise() - mean;
            scatter.selfadjointView<Eigen::Lower>().rankUpdate(offsets);
        }
    }
    return scatter;
}

int main(int count, char **arguments) {
    open_files(count, arguments);
    const int prior_rows = take_word(), batch_rows = take_word();
    Table prior(VALUES, prior_rows), batch(VALUES, batch_rows);
    take(prior.data(), prior.size() * sizeof(float));
    take(batch.data(), batch.size() * sizeof(float));
    Eigen::VectorXf scores(batch_rows);

    meter_start();
    const Row mean = mean_of(prior);
    const Eigen::LLT<Square> factor(scatter_of(prior, mean) / (prior_rows - 1));
    const Square whitening = factor.matrixL().solve(Square::Identity());
    meter_stop();
    require(factor.info() == Eigen::Success, "the covariance has no inverse");

    meter_start();
    for (int at = 0; at < batch_rows; at++) {
        const Row offset = batch.col(at) - mean;
        scores[at] = whitening.lazyProduct(offset).squaredNorm();
    }
    meter_stop();

    give(scores.data(), scores.size() * sizeof(float));
}
