export const historyCatalog = {
  chatPart: {
    title: 'From our last chat',
    accept: 'Pick up',
  },
  commands: {
    history: 'list or search past conversations, the pet’s and the terminal’s',
    from: 'from this day on, as 2026-03-14',
    to: 'up to and including this day',
    project: 'only this project, by its name or path',
    limit: 'at most this many (on a terminal: 30)',
    show: 'print one conversation',
    rebuild: 'build the index again first',
    json: 'print JSON',
  },
  entryViews: {
    pet: 'Bori',
    terminal: 'Terminal',
    summaryOnly: 'Summary only',
  },
  handoffs: {
    lastExchange: 'I said: {lastPrompt} / You answered: {lastReply}',
    resumePrompt: 'Let’s pick up from conversation {id}, “{title}”.\n\n{note}',
  },
  history: {
    indexingFailed: 'The history could not be indexed ({cause}). Check that the disk has room, then try again.',
    indexCorrupt: 'The history index was damaged and is being built again. Try again in a moment.',
    conversationsUnreadable:
      '{count, plural, one {One conversation} other {# conversations}} could not be read or saved ({cause}).',
    archiveCorrupt:
      'Part of {path} is damaged, so some messages of that conversation are missing. Restore it from a backup if you have one.',
    indexFileWriteFailed: 'The index was not written to {path} ({cause}). If a file of your own is there, move it.',
    unknownId: 'No conversation has the id “{id}”. Search the history for its id.',
    unknownDate: 'That conversation has nothing on {date}. Its days are {dates}.',
    ambiguousId: 'Several conversations have an id that begins “{id}”. Give more of it: {ids}.',
  },
  historyCommand: {
    invalidDate: '{option} takes a day with its year first, such as 2026-03-14, not “{value}”.',
    reversedRange: '--from is later than --to. Swap them.',
    invalidLimit: '--limit takes a whole number above 0, not “{value}”.',
    showConflict: '--show prints a whole conversation as text. Leave out the query and the other options.',
    indexing: 'Indexing conversations: {done, number} of {total, number}',
    noResults: 'No conversation was found.',
    resultsTruncated: 'Showing {shown, number} of {total, number}. Use --limit for more.',
  },
  historyPage: {
    resultCount: '{total, plural, one {# result} other {# results}}',
    indexing: 'Indexing {done, number} of {total, number}',
    rebuild: 'Rebuild index',
    showMore: 'Show more',
    emptyTitle: 'No conversations yet',
    emptyHint: 'What you say to Bori, and to Claude Code in a terminal, will be here to search.',
    noMatchTitle: 'Nothing matches',
    noMatchHint: 'Try fewer words, or a longer period.',
  },
  page: {
    title: 'History',
  },
  reader: {
    back: 'Back to the list',
    day: 'Day',
    messageList: 'What was said',
    earlier: 'Earlier messages',
    later: 'Later messages',
    resume: 'Continue',
    fork: 'Continue as a branch',
    startWithHandoff: 'Pick up in a new chat',
    liveHint: 'It is open in a terminal now. Bori continues a copy and leaves that session alone.',
    prunedHint: 'Claude Code no longer has its transcript. This is what Bori kept.',
    delete: 'Delete',
    confirmDelete:
      'Delete this conversation from Bori, with its summaries, attachments and logs? This cannot be undone. Claude Code’s own transcript stays.',
    deleted: 'Deleted from Bori',
  },
  retentionField: {
    label: 'Keep old conversations',
    hint: 'Bori keeps their text after Claude Code clears its own copy. The time counts from the last message.',
    period: '{days, plural, =0 {Until I delete them} =365 {For a year} one {For a day} other {For # days}}',
    confirm:
      '{count, plural, one {One conversation is} other {# conversations are}} older than that and will be deleted now, with summaries and attachments. This cannot be undone.',
    delete: 'Delete',
  },
  searchBar: {
    search: 'Search conversations',
    project: 'Project',
    allProjects: 'All projects',
    period: 'Period',
    always: 'Any time',
    today: 'Today',
    week: 'Past 7 days',
    month: 'Past 30 days',
    custom: 'Dates…',
    from: 'From',
    to: 'To',
  },
  service: {
    forked:
      'That conversation is still open elsewhere, so this is a branch of it. What you say here does not reach it.',
    earlierOmitted: 'The last {count} messages are shown here. You can read the earlier ones in History.',
    directoryChanged: 'Now working in {directory}, as that conversation did.',
    directoryMissing: 'Its folder, {directory}, is gone, so Bori stays in the current one.',
  },
  settings: {
    title: 'History',
  },
  shared: {
    tooLong: 'A search may have at most {limit} characters. Use a few distinctive words.',
  },
}
