import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';

const MANIFEST = `Manifest-Version: 1.0
Main-Class: com.google.cloud.datastore.emulator.firestore.CloudFirestore
Class-Path: emulator.jar
`;

/** Firebase runs `java -jar`, and gcloud's jar names no main class. This one names it. */
export function writeLauncherJar(emulatorJar, directory) {
  symlinkSync(emulatorJar, join(directory, 'emulator.jar'));
  const path = join(directory, 'launcher.jar');
  writeFileSync(path, zipOneFile(Buffer.from('META-INF/MANIFEST.MF'), Buffer.from(MANIFEST)));
  return path;
}

// A Java runtime comes without the `jar` command.
function zipOneFile(name, data) {
  const details = Buffer.alloc(26);
  details.writeUInt16LE(10, 0);
  details.writeUInt32LE(crc32(data), 10);
  details.writeUInt32LE(data.length, 14);
  details.writeUInt32LE(data.length, 18);
  details.writeUInt16LE(name.length, 22);
  const file = Buffer.concat([Buffer.from('PK\x03\x04'), details, name, data]);
  const listing = Buffer.concat([Buffer.from('PK\x01\x02\x0a\0'), details, Buffer.alloc(14), name]);
  const end = Buffer.alloc(22);
  end.write('PK\x05\x06');
  end.writeUInt16LE(1, 8);
  end.writeUInt16LE(1, 10);
  end.writeUInt32LE(listing.length, 12);
  end.writeUInt32LE(file.length, 16);
  return Buffer.concat([file, listing, end]);
}
