export const vaultCatalog = {
  checks: {
    vaultMissing: 'The vault {directory} is not there.',
    vaultMissingFix: 'Connect its disk, or choose another vault in Settings.',
    opensInObsidian: '{directory}. Notes open in Obsidian.',
    opensInPanel: '{directory}. Notes open in Bori until Obsidian has opened this folder as a vault.',
  },
  frontMatter: {
    notEditable:
      'Nothing was saved: “{key}” cannot be added to, because this note’s front matter is not valid YAML or has an unusual form. Correct it, or save without {key}.',
    tooLong:
      'Nothing was saved: this note’s front matter is over {limit, number} characters. Shorten it, or save without {key}.',
  },
  notePage: {
    openFailed: 'This note cannot be opened',
    hint: 'To have notes open in Obsidian, choose “Open folder as vault” there, once, and pick the vault’s folder.',
    truncated: 'This note is too long to show whole, so this is its beginning. Open it in Obsidian to read the rest.',
    back: 'Back',
    tags: 'Tags',
    sources: 'Sources',
    task: 'Task',
    noteCount: '{count, plural, one {# note} other {# notes}}',
    partialCount: 'The first {count, number} of {totalCount, number} notes',
    headingNotFound: 'This note has no heading “{name}”. It may have been renamed.',
    imageDamaged: 'The image “{name}” is damaged and cannot be shown.',
    copyDirectory: 'Copy folder',
    open: 'Open in Obsidian',
  },
  page: {
    title: 'Note',
  },
  settings: {
    title: 'Notes',
    directory: 'Obsidian vault',
    hint: 'Claude reads its notes freely. In a vault of your own, it asks before it writes.',
    defaultDirectory: 'Bori’s own, in the brain folder',
    knownVaults: 'Your vaults',
    opensInObsidian: 'Notes open in Obsidian.',
    opensInPanel: 'Notes open in Bori until Obsidian has opened this folder as a vault.',
  },
  setup: {
    notFound: 'There is no folder at {path}. Check the spelling, or connect its disk.',
    notDirectory: '{path} is a file. Enter the folder that holds your notes.',
    unreadable: 'Bori cannot read {path}. Check its permissions, or choose another folder.',
    configDirectory: '{path} holds Obsidian’s settings. Enter the folder above it.',
  },
  vault: {
    vaultMissing: 'The vault {path} is not there. Connect its disk, or choose another vault in Settings.',
    noteNotFound: 'The vault has no note named “{name}”. It may have been renamed or deleted.',
    noteExists: 'The note “{name}” exists already. Read it, then append to it or replace it, or use another title.',
    noteChanged: 'The note has changed since it was opened, so nothing was saved. Here is the new version: try again.',
    imageNotFound: 'The vault has no image “{name}”.',
    imageTooLarge: 'The image “{name}” is over {megabytes} MB. Open the note in Obsidian to see it.',
    tooLarge: '{path} is over {megabytes} MB, too large to open here. Open it in Obsidian, or split it.',
  },
  search: {
    stillIndexing: 'Bori is still indexing the notes in {path}. Search again in a minute.',
    failed: 'The notes could not be searched ({cause}). Check that the disk of {path} is writable and has free space.',
  },
  vaultFiles: {
    noTitle: 'A note needs a title with letters or digits in it.',
    outsideVault: '“{name}” leads outside the vault’s notes, so nothing was saved. Use a name inside the vault.',
  },
}
