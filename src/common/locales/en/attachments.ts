export const attachmentsCatalog = {
  chatPart: {
    attach: 'Attach files',
  },
  chips: {
    list: 'Attachments',
    remove: 'Remove {name}',
    drop: 'Drop to attach',
    byPath: 'by path',
    scaled: 'resized',
    firstFrame: 'frame 1',
  },
  feature: {
    visionUnsupported: 'This model did not take the pictures or PDFs, so it got only their names and paths.',
  },
  paste: {
    textOnly: 'Pasted as text. To attach the picture that was copied with it, copy the picture alone.',
  },
  shared: {
    pathOnly: '{name}: Claude gets its name and path, and reads it with a tool.',
    overBudget:
      '{name} does not fit in one message with the other files. Claude gets its path, and reads it with a tool.',
    scaled: '{name} is scaled down to 1,568 px, the most that Claude takes. Crop it if small details matter.',
    firstFrame: '{name} is an animation, of which Claude sees only the first frame.',
  },
  uploadTracker: {
    moreRejected:
      '{count, plural, one {One more file was} other {# more files were}} not added. Attach fewer at a time to see why.',
    storeFailed: 'Unsent attachments are not being kept across a restart. {cause}',
  },
  validation: {
    directory: '{name} is a folder. Attach the files in it, or write its path in your message.',
    specialFile: '{name} is a device or a pipe, not a file. Save its content to a file first.',
    missing: '{name} does not exist. Check the path, or attach the file again if it was moved.',
    unreadable: '{name} cannot be read ({cause}). Check that you may open it.',
    empty: '{name} is empty. Check that it was saved or has finished downloading.',
    tooLarge: '{name} is over the limit of {limit} MB for an attachment. Write its path in your message instead.',
    storageFull:
      '{name} was not added: pasted attachments would take more than their limit of {limit}. In Settings → Storage, raise the limit or delete the copies of sent ones.',
    tooManyFiles: '{name} was not added: a message takes {limit} attachments at most.',
    corrupt: '{name} is a damaged or incomplete {format} file. Save or download it again.',
    tooManyPixels:
      '{name} has too many pixels ({width} × {height}); the limit is {limit} megapixels. Scale it down first.',
    unknownId: 'An attachment is no longer there. Attach it again.',
    interrupted: '{name} was still being added when its window closed. If it is not listed, attach it again.',
    saveFailed: '{name} could not be saved ({cause}). Check that the disk has room.',
  },
}
