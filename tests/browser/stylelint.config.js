export default {
  extends: "stylelint-config-recommended",
  // It compares selectors that end in the same element but never match the same one.
  rules: { "no-descending-specificity": null },
};
