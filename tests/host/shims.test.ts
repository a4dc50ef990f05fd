import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { resolveCmdShim } from '../../src/platform/child-process.ts'

const directory = mkdtempSync(join(tmpdir(), 'bori 보리-'))
afterAll(() => rmSync(directory, { recursive: true }))

function writeShim(name: string, ...lines: string[]) {
  writeFileSync(join(directory, name), ['@ECHO off', 'SET dp0=%~dp0', 'SETLOCAL', ...lines, ''].join('\r\n'))
  return join(directory, name)
}

test('a Windows shim resolves to its target executable', () => {
  const globalShim = writeShim('claude.CMD', '"%dp0%\\node_modules\\@anthropic-ai\\claude-code\\bin\\claude.exe"   %*')
  expect(resolveCmdShim(globalShim)).toBe(
    join(directory, 'node_modules', '@anthropic-ai', 'claude-code', 'bin', 'claude.exe'),
  )
  expect(resolveCmdShim(writeShim('local.cmd', '"%dp0%\\..\\tool\\tool.exe"   %*'))).toBe(
    join(directory, '..', 'tool', 'tool.exe'),
  )
})

test('a shim for a script, and any other program, is returned unchanged', () => {
  const script = writeShim('npx.cmd', 'IF EXIST "%dp0%\\node.exe" (', ')', '"%dp0%\\node.exe"  "%dp0%\\npx-cli.js" %*')
  for (const program of [script, join(directory, 'missing.cmd'), process.execPath])
    expect(resolveCmdShim(program)).toBe(program)
})
