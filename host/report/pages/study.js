// The page of `assize calibrate`. Its document is made in study_report.cpp.

show(
  "Calibration",
  "Calibration",
  "",
  hero(data.admitted ? "pass" : "fail", data.admitted ? "Admitted" : "Not admitted", counted(data.cases, "labelled case")),
  el("section.card", confusionTable(data)),
);
