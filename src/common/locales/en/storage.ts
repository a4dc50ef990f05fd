export const storageCatalog = {
  labels: {
    history: 'History',
    noteIndex: 'Index of notes',
    attachments: 'Pasted attachments',
  },
  hints: {
    history: 'Messages and their search index. To keep less, choose a period under History.',
    noteIndex: 'About as large as the text of your notes.',
    attachments: 'Kept until their conversation is deleted.',
  },
  settings: {
    title: 'Storage',
    limit: 'Limit for attachments',
    limitHint: 'At the limit, Bori tells you and takes no new pastes. It deletes nothing.',
    sentCopies: 'Copies of sent attachments',
    deleteCopies: 'Delete…',
    confirm:
      'Delete the copies of every pasted attachment that was sent? Your messages, your own files and unsent attachments stay. This cannot be undone.',
    delete: 'Delete',
  },
}
