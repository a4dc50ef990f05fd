export const quickAskCatalog = {
  box: {
    title: 'Quick ask',
    placeholder: 'Ask Bori…',
    hint: 'Ctrl+Enter opens the chat',
    openInPanel: 'Open in the chat',
    send: 'Send',
  },
}
