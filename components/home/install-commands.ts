/** Downloads first, since npm 12 refuses to install from an address. */
export function installCommand(serverUrl: string): string {
  return `curl -fsSLO ${serverUrl}/client.tgz && npm install -g ./client.tgz`;
}

export function enrollCommand(serverUrl: string, token: string): string {
  return `handrail enroll ${serverUrl} --token ${token} --yes`;
}

export function loginCommand(serverUrl: string): string {
  return `handrail login ${serverUrl}`;
}
