import { readdirSync } from 'node:fs'

/** Returns the entry names of `directory`, or none if it is missing, unreadable or not a directory. */
export function listDirectory(directory: string): string[] {
  try {
    return readdirSync(directory)
  } catch {
    return []
  }
}
