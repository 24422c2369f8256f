// In: trees, rows to a tree, values, prior rows, batch rows, then both tables row by row.
// Out: the batch's scores. Two intervals: fit, score.
#include "headers_joined.hpp"

#include "driver.h"

int main(int count, char **arguments) {
    open_files(count, arguments);
    const size_t trees = take_word(), tree_rows = take_word(), values = take_word();
    const size_t prior_rows = take_word(), batch_rows = take_word();
    std::vector<float> prior(prior_rows * values), batch(batch_rows * values);
    // isotree fits on columns, and scores rows quicker than columns.
    for (size_t at = 0; at < prior.size(); at++) {
        take(&prior[at % values * prior_rows + at / values], sizeof(float));
    }
    take(batch.data(), batch.size() * sizeof(float));
    std::vector<double> depths(batch_rows);
    IsoForest forest;

    // The original method, with every extension off.
    meter_start();
    const int status = fit_iforest<float, int>(
        &forest, nullptr, prior.data(), values,
        /* categories */ nullptr, 0, nullptr, /* sparse data */ nullptr, nullptr, nullptr,
        /* ndim */ 1, /* ntry */ 1, Normal, false, /* weights */ nullptr, false, false,
        prior_rows, std::min(tree_rows, prior_rows), trees,
        /* max_depth */ 0, /* ncols_per_tree */ values, /* limit_depth */ true,
        /* penalize_range */ false, /* standardize_data */ false, Depth, false,
        /* distances and depths */ false, nullptr, nullptr, false,
        /* column weights */ nullptr, false, /* guided splits */ 0, 0, 0, 0, 0, 0, 0, 0,
        /* missing values */ Fail, SubSet, Smallest, false,
        /* imputer */ nullptr, 0, Higher, Inverse, false,
        /* seed */ 1, /* long double */ false, /* threads */ 1);
    meter_stop();
    require(status == EXIT_SUCCESS, "isotree could not fit the forest");

    meter_start();
    predict_iforest<float, int>(
        batch.data(), nullptr, /* is_col_major */ false, values, 0,
        /* sparse data */ nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
        batch_rows, /* threads */ 1, /* standardize */ true, &forest, nullptr, depths.data(),
        nullptr, nullptr, nullptr);
    meter_stop();

    const std::vector<float> scores(depths.begin(), depths.end());
    give(scores.data(), scores.size() * sizeof(float));
}
