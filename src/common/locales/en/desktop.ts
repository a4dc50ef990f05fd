export const desktopCatalog = {
  common: {
    cancel: 'Cancel',
    close: 'Close',
    copy: 'Copy',
    copied: 'Copied',
    dismiss: 'Dismiss',
    loading: 'Loading…',
    tryAgain: 'Try again',
  },
  controls: {
    chat: 'Chat',
    settings: 'Settings',
    doNotDisturb: 'Do not disturb',
    hide: 'Hide the pet',
    show: 'Show the pet',
    showWithCount: 'Show the pet ({count} waiting)',
    quit: 'Quit Bori',
  },
  disconnected: {
    ticketRejected: 'This address has been used. Run “bori” again, and the terminal where Bori runs prints a new one.',
    unresponsive: 'Bori is not responding. If that lasts, run “bori quit” and start it again.',
    stopped: 'Bori has stopped. Start it again with “bori”.',
  },
  hiddenNotice: {
    show: 'Show',
    pending:
      'The pet is hidden{count, plural, =0 {} one {, and # bubble is waiting for you} other {, and # bubbles are waiting for you}}.',
  },
  messageBubble: {
    obscuredCount: '{count, plural, one {# more message} other {# more messages}}',
  },
  openExternal: {
    unsupportedProtocol: 'Bori opens only web and mail links.',
  },
  panel: {
    pages: 'Pages',
    demo: 'Demo · scripted replies',
    pin: 'Keep on top',
  },
  removeButton: {
    remove: 'Remove',
    confirmRemove: 'Remove?',
  },
}
