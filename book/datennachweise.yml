# How a figure's citation and slide credit its data.

# For a `Chart` that has data and whose cell names no `credit`.
default: &tumours >-
  Daten: Wolberg, Street und Mangasarian, Breast Cancer Wisconsin (Diagnostic), UCI Machine Learning
  Repository, DOI 10.24432/C5DW2B, CC BY 4.0; Klassen umkodiert.

# For `credit: <name>` in the cell's metadata, or `:figclass: credit-<name>` in a directive.
named:
  tumours: *tumours
  simulated: Die Daten sind simuliert.
  partly-simulated: >-
    Daten: Wolberg, Street und Mangasarian, Breast Cancer Wisconsin (Diagnostic), UCI Machine Learning
    Repository, DOI 10.24432/C5DW2B, CC BY 4.0; Klassen umkodiert, eine simulierte Spalte ergänzt.
  digits: >-
    Daten: Alpaydin und Kaynak, Optical Recognition of Handwritten Digits, UCI Machine Learning
    Repository, DOI 10.24432/C50P49, CC BY 4.0; Testteil, wie in scikit-learn enthalten.
  none: ""
