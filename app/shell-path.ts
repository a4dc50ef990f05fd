/**
 * Returns the path of `name` in the shell's directory, relative to the working directory. That is the manifest's
 * directory, which in the packaged app is an ancestor of the shell's.
 */
export function getShellFilePath(name: string): string {
  const { shell_directory: directory } = nw.App.manifest as { shell_directory?: string }
  return directory ? `${directory}/${name}` : name
}
