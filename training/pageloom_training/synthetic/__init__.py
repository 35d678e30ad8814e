"""Pages and documents whose picture and labels come from one HTML source."""
