"""The stages of OvisOCR2's recipe that follow fine-tuning."""
