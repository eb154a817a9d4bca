import { File as FileIcon, Upload } from "lucide-react";
import { useState } from "react";
import { createFile, download, extensionOf, refreshFiles, uploadFiles, useFolder, type FileEntry } from "../api/files";
import { Button, Field, SelectField } from "./controls";
import { showDialog } from "./dialogs";
import { List, Row } from "./layout";
import { notify, report } from "./notices";

const MOST_LISTED = 300;

const sizeText = (bytes: number) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`);

/** The browser's own file chooser. It must be called from a click. */
function chooseLocalFiles(): Promise<File[]> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

function FilePicker({ accepts, close }: { accepts: (file: FileEntry) => boolean; close: (path?: string) => void }) {
  const [search, setSearch] = useState("");
  const suitable = useFolder((state) => state.files).filter(accepts);
  const found = suitable.filter((file) => file.path.toLowerCase().includes(search.toLowerCase()));
  const upload = async () => {
    const stored = await uploadFiles(await chooseLocalFiles());
    if (stored.some(accepts)) close(stored.find(accepts)?.path);
    else if (stored.length > 0)
      notify(`${stored[0].path} is in the folder now, but is not the kind of file needed here`, "warning");
  };
  return (
    <>
      <input
        aria-label="Search"
        placeholder="Search the folder"
        onChange={(event) => setSearch(event.target.value)}
        onKeyUp={({ key }) => key === "Enter" && search && found.length > 0 && close(found[0].path)}
      />
      <div className="file-list">
        <List label="Files">
          {found.slice(0, MOST_LISTED).map((file) => (
            <Row
              key={file.path}
              icon={FileIcon}
              name={file.path}
              detail={sizeText(file.size)}
              onSelect={() => close(file.path)}
            />
          ))}
        </List>
        {found.length > MOST_LISTED && <p className="hint">And {found.length - MOST_LISTED} more: search for them.</p>}
        {suitable.length === 0 && <p className="hint">The folder has no file of this kind yet. Copy one into it.</p>}
      </div>
      <div className="buttons">
        <Button icon={Upload} onClick={() => upload().catch(report)}>
          From this computer…
        </Button>
        <Button onClick={() => close()}>Cancel</Button>
      </div>
    </>
  );
}

/** Resolves to the path of a file in the folder, which the user may also upload. */
export function pickFile(title: string, accepts: (file: FileEntry) => boolean): Promise<string | undefined> {
  refreshFiles().catch(report);
  return showDialog<string>(title, (close) => <FilePicker accepts={accepts} close={close} />);
}

function SaveForm({ stem, extensions, close }: { stem: string; extensions: string[]; close: (path?: string) => void }) {
  const [name, setName] = useState(stem);
  const [extension, setExtension] = useState(extensions[0]);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        close(name.trim() + (extensions.includes(extensionOf(name.trim())) ? "" : extension));
      }}
    >
      <Field label="Name">
        <input
          value={name}
          required
          spellCheck={false}
          onChange={(event) => setName(event.target.value)}
          onFocus={(event) => event.target.select()}
        />
      </Field>
      <SelectField label="Format" value={extension} options={extensions} onChange={setExtension} />
      <div className="buttons">
        <Button onClick={() => close()}>Cancel</Button>
        <Button primary type="submit">
          Save
        </Button>
      </div>
    </form>
  );
}

/**
 * Asks for a name and a format, has `write` make the file in the folder, asks before replacing one, and offers the
 * result as a download. Resolves to its path. `write` passes `version` on to the server's Folder::replace.
 */
export async function saveAs(
  title: string,
  stem: string,
  extensions: string[],
  write: (path: string, version: string) => Promise<unknown>,
): Promise<string | undefined> {
  const path = await showDialog<string>(title, (close) => (
    <SaveForm stem={stem} extensions={extensions} close={close} />
  ));
  if (!path || !(await createFile(path, (version) => write(path, version).then(() => true)))) return undefined;
  const isOneFile = useFolder.getState().files.some((file) => file.path === path);
  notify(`Saved ${path}`, "info", isOneFile ? { label: "Download", run: () => download(path) } : undefined);
  return path;
}
