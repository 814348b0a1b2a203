/** Plain HTTP is trusted only to this machine. Takes the `hostname` of a parsed URL. */
export function isLoopback({ hostname }: { hostname: string }): boolean {
  return /^(localhost|\[::1\]|127(\.\d+){3})$/.test(hostname);
}
