# The thesis's way to the BIC fit: glmnet on the whole design matrix. Called by network_speed.py.
# Reads a row for each pair (sender's column, receiver's column, link, covariates) as raw doubles.
# Writes glmnet's own clock and CPU seconds, then for each penalty: lambda, mu, node parameters, gamma.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
pairs <- as.integer(arguments[3])
nodes <- as.integer(arguments[4])
data <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8), nrow = pairs)
covariates <- ncol(data) - 3
design <- cbind(
  sparseMatrix(i = rep(seq_len(pairs), 2), j = c(data[, 1:2]) + 1, x = 1, dims = c(pairs, nodes)),
  Matrix(data[, -(1:3)], sparse = TRUE)
)
seconds <- system.time(
  path <- glmnet(
    design, data[, 3],
    family = "binomial", standardize = FALSE, nlambda = 100, lambda.min.ratio = 1e-4,
    penalty.factor = rep(1:0, c(nodes, covariates)), lower.limits = rep(c(0, -Inf), c(nodes, covariates))
  )
)
# glmnet rescales the penalty factors to a mean of one.
lambda <- path$lambda * (nodes + covariates) / nodes
writeBin(c(seconds[["elapsed"]], seconds[["user.self"]], rbind(lambda, as.matrix(coef(path)))), arguments[2])
