// Obsidian syntax that both the host and the note view parse.

export const TAG_CHARACTER = String.raw`[\p{L}\p{M}\p{N}\p{Extended_Pictographic}_\u200d/\-]`

/** A task's checkbox. Its status is one ASCII character, and anything but a space means done. */
export const TASK_MARKER = String.raw`\[([ -~])\](?=\s|$)`

/** The prefix of a note page argument that lists the notes with a tag. */
export const TAG_LINK_PREFIX = 'tag:'

const IMAGE_MEDIA_TYPES: ReadonlyMap<string, string> = new Map([
  ...['avif', 'bmp', 'gif', 'jpeg', 'png', 'webp'].map((extension) => [extension, `image/${extension}`] as const),
  ['jpg', 'image/jpeg'],
  ['svg', 'image/svg+xml'],
])

/** Returns the media type for the extension of `path`, or undefined if it is not a supported image. */
export const getImageMediaType = (path: string): string | undefined =>
  IMAGE_MEDIA_TYPES.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '')
