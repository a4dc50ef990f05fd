import { loadFfi } from './ffi.ts'

const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
const PROCESS_VM_READ = 0x10
const STATUS_INFO_LENGTH_MISMATCH = 0xc0000004
const SYSTEM_PROCESS_INFORMATION = 5
const PROCESS_BASIC_INFORMATION = 0
const PROCESS_COMMAND_LINE_INFORMATION = 60
const BASIC_INFORMATION_BYTES = 48
const UNICODE_STRING_BYTES = 16
const MAX_COMMAND_LINE_BYTES = 65_536
const INITIAL_SNAPSHOT_BYTES = 1024 * 1024
/** A FILETIME counts 100 ns intervals from 1601. */
const FILETIME_EPOCH_MS = Date.UTC(1601, 0)

/** Field offsets in the 64-bit layouts of `winternl.h`. */
const OFFSETS = { createTime: 32, pid: 80, parentPid: 88, peb: 8, parameters: 0x20n, commandLine: 0x70n, buffer: 8 }

export interface Win32Process {
  pid: number
  /** 0 if the parent has exited and its pid was reused. */
  parentPid: number
  startedAt: number
}

function loadFunctions() {
  const { dlopen } = loadFfi()
  return {
    ...dlopen('kernel32.dll', {
      OpenProcess: { arguments: ['u32', 'i32', 'u32'], return: 'pointer' },
      CloseHandle: { arguments: ['pointer'], return: 'i32' },
      GetProcessTimes: { arguments: ['pointer', 'pointer', 'pointer', 'pointer', 'pointer'], return: 'i32' },
      ReadProcessMemory: { arguments: ['pointer', 'pointer', 'pointer', 'u64', 'pointer'], return: 'i32' },
    }).functions,
    ...dlopen('ntdll.dll', {
      NtQuerySystemInformation: { arguments: ['i32', 'pointer', 'u32', 'pointer'], return: 'u32' },
      NtQueryInformationProcess: { arguments: ['pointer', 'i32', 'pointer', 'u32', 'pointer'], return: 'u32' },
    }).functions,
  }
}

let functions: ReturnType<typeof loadFunctions> | undefined
const getFunctions = (): NonNullable<typeof functions> => (functions ??= loadFunctions())

const readFileTime = (bytes: Buffer, offset: number): number =>
  Number(bytes.readBigUInt64LE(offset) / 10_000n) + FILETIME_EPOCH_MS

/** Returns the result of `query`, or undefined if `pid` cannot be opened with the additional `access` rights. */
function queryProcess<Result>(pid: number, access: number, query: (handle: bigint) => Result): Result | undefined {
  const handle = getFunctions().OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | access, 0, pid)
  if (!handle) return undefined
  try {
    return query(handle)
  } finally {
    getFunctions().CloseHandle(handle)
  }
}

function readSnapshot(byteCount = INITIAL_SNAPSHOT_BYTES): Buffer {
  const snapshot = Buffer.alloc(byteCount)
  const status = getFunctions().NtQuerySystemInformation(SYSTEM_PROCESS_INFORMATION, snapshot, byteCount, null)
  if (status === STATUS_INFO_LENGTH_MISMATCH) return readSnapshot(byteCount * 2)
  if (status !== 0) throw new Error(`NtQuerySystemInformation failed with status 0x${status.toString(16)}`)
  return snapshot
}

/** Lists the processes of every user. Needs no access rights. */
export function listWin32Processes(): Win32Process[] {
  const snapshot = readSnapshot()
  const processes = new Map<number, Win32Process>()
  for (let offset = 0, entryBytes = -1; entryBytes !== 0; offset += entryBytes) {
    entryBytes = snapshot.readUInt32LE(offset)
    const pid = snapshot.readUInt32LE(offset + OFFSETS.pid)
    const parentPid = snapshot.readUInt32LE(offset + OFFSETS.parentPid)
    processes.set(pid, { pid, parentPid, startedAt: readFileTime(snapshot, offset + OFFSETS.createTime) })
  }
  return [...processes.values()].map((child) =>
    (processes.get(child.parentPid)?.startedAt ?? 0) > child.startedAt ? { ...child, parentPid: 0 } : child,
  )
}

/** Returns the timestamp at which `pid` started, or undefined if there is no such process. */
export function getWin32StartTime(pid: number): number | undefined {
  const [creationTime, otherTime] = [Buffer.alloc(8), Buffer.alloc(8)]
  return queryProcess(pid, 0, (handle) =>
    getFunctions().GetProcessTimes(handle, creationTime, otherTime, otherTime, otherTime),
  )
    ? readFileTime(creationTime, 0)
    : listWin32Processes().find((candidate) => candidate.pid === pid)?.startedAt
}

/** A failed call leaves its buffer zeroed, so that the result is ''. */
function readCommandLineFromMemory(handle: bigint): string {
  const { NtQueryInformationProcess, ReadProcessMemory } = getFunctions()
  const readMemory = (address: bigint, byteCount: number): Buffer => {
    const bytes = Buffer.alloc(byteCount)
    if (byteCount > 0) ReadProcessMemory(handle, address, bytes, BigInt(byteCount), null)
    return bytes
  }
  const information = Buffer.alloc(BASIC_INFORMATION_BYTES)
  NtQueryInformationProcess(handle, PROCESS_BASIC_INFORMATION, information, information.length, null)
  const parameters = readMemory(information.readBigUInt64LE(OFFSETS.peb) + OFFSETS.parameters, 8).readBigUInt64LE()
  const commandLine = readMemory(parameters + OFFSETS.commandLine, UNICODE_STRING_BYTES)
  return readMemory(commandLine.readBigUInt64LE(OFFSETS.buffer), commandLine.readUInt16LE()).toString('utf16le')
}

function queryCommandLine(handle: bigint): string {
  const result = Buffer.alloc(UNICODE_STRING_BYTES + MAX_COMMAND_LINE_BYTES)
  getFunctions().NtQueryInformationProcess(handle, PROCESS_COMMAND_LINE_INFORMATION, result, result.length, null)
  return result.toString('utf16le', UNICODE_STRING_BYTES, UNICODE_STRING_BYTES + result.readUInt16LE())
}

/** Returns '' if access is denied. An elevated process denies `PROCESS_VM_READ`, but permits the undocumented query. */
export function readWin32CommandLine(pid: number): string {
  return queryProcess(pid, PROCESS_VM_READ, readCommandLineFromMemory) ?? queryProcess(pid, 0, queryCommandLine) ?? ''
}
