"""The report and the notebooks' sections: templates, charts and the papermill runner."""
