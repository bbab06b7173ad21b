"""Any system's scores or detections, read and lined up with the truth."""
