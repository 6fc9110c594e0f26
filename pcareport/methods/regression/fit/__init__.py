"""Principal-component regression, from the moments of predictors, controls and target."""
