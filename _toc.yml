format: jb-book
root: book/index
parts:
  - caption: Kapitel
    numbered: 1
    chapters:
      - file: book/getrennte-daten
      - file: book/konfusionsmatrix
      - file: book/roc-auc
      - file: book/anpassung
      - file: book/black-box
      - file: book/shapley
      - file: book/wichtigkeit
      - file: book/praxis
      - file: book/vertrauen
      - file: book/weitere-verfahren
      - file: book/querbezuege
  - caption: Üben
    chapters:
      - file: book/aufgaben
      - file: book/ueben
      - file: book/zusammenfassung
      - file: book/eigene-daten
  - caption: Anhang
    chapters:
      - file: book/glossar
      - file: book/quellen
      - file: book/berichtigungen
  - caption: Lehren
    chapters:
      - file: book/abbildungen
      - file: book/lehre
        sections:
          - file: book/vorlesung-1
          - file: book/vorlesung-2
