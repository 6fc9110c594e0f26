# Writes survey.csv, a simulated survey, and survey.json, with R 4.2: Rscript survey.R
# Needs Debian's r-cran-{psych,factominer,jsonlite}.
suppressMessages({library(psych); library(FactoMineR); library(jsonlite)})
set.seed(1); n <- 240
wealth <- rnorm(n); trait <- function(loading) loading * wealth + sqrt(1 - loading^2) * rnorm(n)
bands <- function(x, cuts, labels) labels[findInterval(x, cuts) + 1]
survey <- data.frame(
  income = round(exp(trait(0.7)), 3), age = round(45 + 10 * trait(0.2), 1),
  fridge = bands(trait(0.8), 0.5, c("No", "Yes")),
  floor = bands(trait(0.8), c(-0.5, 0.7), c("earth", "cement", "tile")),
  fuel = bands(trait(0.6), c(-0.6, 0.2, 1), c("wood", "coal", "gas", "electric")),
  q1 = bands(trait(0.8), c(-1, 0, 0.4, 1.3), 1:5), q2 = bands(trait(-0.6), c(-0.2, 1), 1:3),
  q3 = bands(trait(0.8), 0.6, 0:1), q4 = bands(trait(0.7), -0.3, 0:1),
  weight = round(runif(n, 0.5, 3), 2), stringsAsFactors = TRUE)
write.csv(survey, "survey.csv", row.names = FALSE, quote = FALSE)

mixed <- survey[c("income", "age", "fridge", "floor", "fuel")]
famd <- FAMD(mixed, ncp = 8, graph = FALSE); items <- survey[c("q1", "q2", "q3", "q4")]
write_json(list(
  famd = list(eigenvalues = unname(famd$eig[, 1]), squares = unname(famd$var$coord[, 1:3]),
              first_scores = unname(famd$ind$coord[, 1]),
              level_means = as.list(famd$quali.var$coord[, 1])),
  weighted = unname(FAMD(mixed, ncp = 8, row.w = survey$weight, graph = FALSE)$eig[, 1]),
  mca = unname(MCA(mixed[3:5], graph = FALSE)$eig[, 1]),
  pairs = outer(1:4, 1:4, Vectorize(function(i, j)
    if (i == j) 1 else polychoric(table(items[c(i, j)]), correct = 0)$rho)),
  polyserial = unname(drop(polyserial(survey["age"], items["q1"]))),
  spearman = unname(cor(survey[c("income", "age", "q1", "q2")], method = "spearman"))
), "survey.json", digits = NA, auto_unbox = TRUE)
