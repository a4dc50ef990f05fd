/** Compares the leading dot-separated numbers of both versions. A missing number counts as 0. */
export function isVersionAtLeast(version: string, minimumVersion: string): boolean {
  // `localeCompare` would load ICU's collation data, which takes about 20 ms.
  const numbers = version.split('.').map((part) => Number.parseInt(part, 10) || 0)
  const differences = minimumVersion.split('.').map((part, index) => (numbers[index] ?? 0) - Number(part))
  return (differences.find((difference) => difference !== 0) ?? 0) >= 0
}
