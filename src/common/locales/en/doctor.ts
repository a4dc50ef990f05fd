export const doctorCatalog = {
  commands: {
    doctor: 'check every capability, and say how to mend those that are off',
    report: 'also write a report to share, free of secrets and message text',
    selfTest: 'try the window, clicks, hotkeys, hooks, capture and audio on this computer, and write a report',
    json: 'print JSON',
  },
  runChecks: {
    genericFix: 'Mend what the detail names, then check again.',
  },
}
